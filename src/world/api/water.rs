//! The water: its part of the passes' parameters, and what can be asked of it.

use std::f64::consts::TAU;

use glam::{Vec3, Vec3Swizzles};

use crate::pipeline::buffers::Buffer;
use crate::pipeline::constants::FAR;
use crate::pipeline::flags::Features;
use crate::pipeline::layout::records_in;
use crate::pipeline::math::waves::sample_water;
use crate::pipeline::records::{BuoyancyState, Params, Wave};
use crate::world::{BodyHandle, World};
use crate::{Result, Settings};

/// A hull is cut into at least this many pieces for each length of the shortest wave.
const PIECES_PER_WAVE: f32 = 3.0;

/// How much of a body is in the water.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct Wetness {
    /// The share of its solid colliders' volume, from 0 to 1.
    pub share: f32,
    /// How many of its floaters are under.
    pub floaters: u32,
}

/// Phases are found here, in `f64`, so that they stay exact however long the world has run.
pub(in crate::world) fn with_water(params: Params, settings: &Settings, wave_clock: f64) -> Params {
    let mut params = Params { water_height: -FAR, longest_piece: FAR, ..params };
    let Some(water) = &settings.water else { return params };
    (params.water_height, params.current) = (water.height, water.current);
    (params.water_density, params.water_drag) = (water.density, water.drag);
    for wave in water.all_waves() {
        let advance = (TAU / f64::from(wave.wavelength)).sqrt() * wave_clock;
        params.waves[params.wave_count as usize] = Wave {
            turns_per_metre: wave.direction.normalize() / wave.wavelength,
            amplitude: wave.amplitude,
            phase: ((f64::from(wave.phase) - advance) / TAU).fract() as f32,
        };
        params.wave_count += 1;
        params.highest_crest += wave.amplitude;
        params.longest_piece = params.longest_piece.min(wave.wavelength / PIECES_PER_WAVE);
    }
    params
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
