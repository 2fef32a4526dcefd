//! Queries about the water: its height, and how far bodies are submerged.

use glam::{Vec3, Vec3Swizzles};

use crate::Result;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::flags::Features;
use crate::pipeline::layout::records_in;
use crate::pipeline::math::waves::sample_water;
use crate::pipeline::records::{BuoyancyState, Params};
use crate::world::params::with_water;
use crate::world::{BodyHandle, World};

/// How much of a body is in the water.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct Wetness {
    /// The share of its solid colliders' volume, from 0 to 1.
    pub share: f32,
    /// How many of its floaters are under.
    pub floaters: u32,
}

impl World {
    /// The height of the surface above or below a point, after the queued steps. It does not wait.
    pub fn water_height(&self, point: impl Into<Vec3>) -> Option<f32> {
        let mean = self.settings.water.as_ref()?.height;
        let params = with_water(Params::default(), &self.settings, self.wave_clock);
        Some(mean + sample_water(point.into().xz(), 0.0, Vec3::ZERO, &params).height)
    }

    /// How wet each of these bodies was when the last step began. A static one never is.
    pub fn wetness(&mut self, bodies: &[BodyHandle]) -> Result<Vec<Wetness>> {
        let ranges = self.ranges_of(bodies)?;
        if !self.body_set.lasting_features.contains(Features::WATER) {
            return Ok(vec![Wetness::default(); bodies.len()]);
        }
        self.flush()?;
        let words = self.engine.read(Buffer::BuoyancyStates, &ranges)?;
        let one = |wet: BuoyancyState| Wetness {
            share: wet.submerged_fraction,
            floaters: wet.wet_floaters,
        };
        Ok(records_in(&words).map(one).collect())
    }
}
