//! Turns a world's sea, pools and air into the records and parameters that the passes read.

use std::f32::consts::PI;
use std::f64::consts::TAU;

use glam::Vec3Swizzles;

use super::encode_pieces::CuttingRules;
use crate::model::Component;
use crate::pipeline::constants::FAR;
use crate::pipeline::records::{Pool, Wave, WorldParams};
use crate::{Settings, WaterModel};

/// For buoyancy, a shape is cut into at least this many pieces per length of the shortest wave.
const PIECES_PER_WAVE: f32 = 3.0;
/// A spectrum's surface is taken to stay within this many standard deviations. One crest in 10⁸ is
/// higher.
const HIGHEST_CREST: f32 = 6.0;

/// What follows from the settings alone, and is kept until they change.
pub struct Fluids {
    /// Each wave at its full height and at the time zero, with its phase in radians and its √(k tanh(k d)).
    waves: Vec<(Wave, f64)>,
    /// The seconds over which the waves grow.
    ramp: f32,
    pub pools: Vec<Pool>,
    pub cutting_rules: CuttingRules,
    /// Only the parameters of the water and the air are filled in.
    pub params: WorldParams,
}

impl Fluids {
    pub fn of(settings: &Settings) -> Self {
        let components = settings
            .water
            .as_ref()
            .map_or(Vec::new(), |sea| sea.components(settings.gravity.length()));
        let amplitudes = |is_spectral: bool| {
            components
                .iter()
                .filter(move |wave| wave.is_spectral == is_spectral)
                .map(|wave| wave.wave.amplitude)
        };
        let variance: f32 = amplitudes(true).map(|amplitude| 0.5 * amplitude * amplitude).sum();
        let wavelengths =
            components.iter().filter(|wave| !wave.is_tail).map(|wave| wave.wave.wavelength);
        let encode = |pool: &crate::Pool| Pool {
            lower: pool.min,
            density: pool.density,
            upper: pool.max,
            drag: pool.drag,
            current: pool.current,
            is_marine: (pool.model == WaterModel::Marine).into(),
        };
        let cutting_rules = CuttingRules {
            longest_piece: wavelengths.map(|length| length / PIECES_PER_WAVE).fold(FAR, f32::min),
            narrowest_pool: settings
                .pools
                .iter()
                .map(|pool| (pool.max - pool.min).xz().min_element())
                .fold(FAR, f32::min),
            has_marine_water: settings.has_marine_water(),
            has_air: settings.air.is_some(),
        };
        let mut params = WorldParams {
            wave_count: components.len() as u32,
            pool_count: settings.pools.len() as u32,
            highest_crest: amplitudes(false).sum::<f32>() + HIGHEST_CREST * variance.sqrt(),
            longest_piece: cutting_rules.longest_piece,
            water_height: -FAR,
            // While the depth changes, the waves of the shallower sea must not be read below its bed.
            water_depth: components.iter().map(|wave| wave.depth).fold(FAR, f32::min),
            ..WorldParams::default()
        };
        if let Some(sea) = &settings.water {
            (params.water_height, params.current) = (sea.height, sea.current);
            (params.water_density, params.water_drag) = (sea.density, sea.drag);
            params.is_sea_marine = (sea.model == WaterModel::Marine).into();
        }
        if let Some(air) = settings.air {
            (params.air_density, params.air_velocity) = (air.density, air.velocity);
        }
        Self {
            waves: components
                .iter()
                .map(|wave| encode_wave(wave, settings.gravity.length()))
                .collect(),
            ramp: settings.water.as_ref().map_or(0.0, |sea| sea.ramp),
            pools: settings.pools.iter().map(encode).collect(),
            cutting_rules,
            params,
        }
    }

    /// The waves at the world's `time`. Their phases are computed here, in `f64`, and reduced to less
    /// than one period, so that they keep their precision however long the world has run.
    pub fn waves(&self, time: f64, wave_time: f64) -> impl Iterator<Item = Wave> {
        let ramp = self.ramp;
        let growth =
            if (time as f32) < ramp { 0.5 - 0.5 * (PI * time as f32 / ramp).cos() } else { 1.0 };
        self.waves.iter().map(move |&(wave, root_wavenumber)| Wave {
            amplitude: wave.amplitude * growth,
            // ω t = √(k tanh(k d)) · √g t
            phase: ((f64::from(wave.phase) - root_wavenumber * wave_time) / TAU).fract() as f32,
            ..wave
        })
    }
}

/// An item of `Fluids::waves`.
fn encode_wave(&Component { wave, depth, .. }: &Component, gravity: f32) -> (Wave, f64) {
    let exact_wavenumber = TAU / f64::from(wave.wavelength);
    let relative_depth = exact_wavenumber * f64::from(depth);
    let turns_per_metre = wave.direction.normalize() / wave.wavelength;
    let wavenumber = (2.0 * PI * turns_per_metre).length();
    let frequency = (gravity * wavenumber * relative_depth.tanh() as f32).sqrt();
    let record = Wave {
        turns_per_metre,
        amplitude: wave.amplitude,
        phase: wave.phase,
        wavenumber,
        frequency,
        seabed_reflection: (-2.0 * relative_depth).exp() as f32,
        orbital_rate: frequency / -(-2.0 * relative_depth).exp_m1() as f32,
    };
    (record, (exact_wavenumber * relative_depth.tanh()).sqrt())
}
