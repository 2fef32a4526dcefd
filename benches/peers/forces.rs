//! Attraction and buoyancy for the other engines, as a user of theirs would write them. The
//! submerged fraction is estimated from the height of a body's centre alone, which is far less work
//! than Flotsam does.

use std::f32::consts::TAU;

use flotsam::glam::{Vec3, Vec3Swizzles};
use flotsam::internals::flags::Features;
use flotsam::internals::records::{Body, Params, Wave, WorldParams};

/// The linear and angular damping of a fully submerged body, in 1/s.
const WATER_DAMPING: f32 = 2.0;

#[derive(Clone)]
pub struct Forces {
    params: Params,
    world: WorldParams,
    waves: Vec<Wave>,
    /// Each attractor's position and constant acceleration.
    attractors: Vec<(Vec3, f32)>,
}

impl Forces {
    /// `None` if the scene has neither water nor attractors.
    pub fn new(
        params: Params,
        world: WorldParams,
        waves: Vec<Wave>,
        attractors: Vec<(Vec3, f32)>,
    ) -> Option<Self> {
        let is_needed = params.has(Features::WATER) || !attractors.is_empty();
        is_needed.then_some(Self { params, world, waves, attractors })
    }

    /// The force on a body at `position`, and its damping if the scene has water.
    pub fn on(&self, body: &Body, position: Vec3) -> (Vec3, Option<f32>) {
        let pull = |&(center, acceleration): &(Vec3, f32)| {
            (center - position).normalize() * acceleration * body.mass
        };
        let (world, attraction) = (&self.world, self.attractors.iter().map(pull).sum::<Vec3>());
        if !self.params.has(Features::WATER) {
            return (attraction, None);
        }
        let waves = self.waves.iter().map(|wave| {
            wave.amplitude * (TAU * (wave.turns_per_metre.dot(position.xz()) + wave.phase)).sin()
        });
        let depth = world.water_height + waves.sum::<f32>() - position.y;
        let submerged = (0.5 + depth / body.thickness).clamp(0.0, 1.0);
        let buoyancy = -world.gravity * world.water_density * body.volume * submerged;
        (attraction + buoyancy, Some(WATER_DAMPING * submerged))
    }

    /// Moves the waves on by one step.
    pub fn advance(&mut self) {
        for wave in &mut self.waves {
            wave.phase -= wave.frequency / TAU * self.params.timestep;
        }
    }
}
