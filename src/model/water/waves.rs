//! Regular waves, and those of a wind.

use std::f32::consts::TAU;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::model::Random;
use crate::model::getters::getters;
use crate::model::limits::{self, Checked};

/// How many waves stand for the spectrum of a wind.
pub const WIND_WAVES: usize = 8;
/// The gravity that the wind's spectrum and the limits on steepness assume, whatever the world's is, in m/s².
pub const EARTH_GRAVITY: f32 = 9.81;

/// A sinusoidal wave, to give to [`Water::wave`](crate::Water::wave).
///
/// At the horizontal point p it adds amplitude · sin(k d·p − ω t + phase) to the height. Here d is
/// its direction, k = 2π / wavelength, and ω² = g k tanh(k depth).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Wave {
    pub(crate) amplitude: f32,
    pub(crate) wavelength: f32,
    pub(crate) direction: Vec2,
    pub(crate) phase: f32,
}

/// The arguments of [`Water::wind`](crate::Water::wind).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Wind {
    pub(crate) speed: f32,
    pub(crate) direction: Vec2,
    pub(crate) seed: u64,
}

impl Wave {
    /// A wave that travels toward `direction`, as (x, z).
    ///
    /// The amplitude is half the height from trough to crest, and at most a quarter of the
    /// wavelength. Both are in metres.
    pub fn new(amplitude: f32, wavelength: f32, direction: impl Into<Vec2>) -> Self {
        Self { amplitude, wavelength, direction: direction.into(), phase: 0.0 }
    }

    /// The phase at the origin at time zero, in radians. The default is 0.
    pub fn phase(self, phase: f32) -> Self {
        Self { phase, ..self }
    }

    pub(crate) fn check(&self) -> Checked {
        limits::number("wavelength", self.wavelength, 0.01..=1e6)?;
        // Real waves break at less than a third of this.
        limits::number("amplitude", self.amplitude, 0.0..=0.25 * self.wavelength)?;
        limits::number("phase", self.phase, -1e4..=1e4)?;
        limits::direction("direction", self.direction.extend(0.0))
    }
}

impl Wind {
    /// Splits the Pierson-Moskowitz spectrum into bands of equal energy, with one wave for each.
    ///
    /// For a wind speed U, the spectrum peaks at ωₚ = 0.877 g / U and has a significant wave height
    /// of 0.21 U² / g. The fraction of its energy below ω is exp(−1.25 (ωₚ / ω)⁴).
    pub(super) fn waves(self) -> impl Iterator<Item = Wave> {
        let (mut random, count) = (Random(self.seed), WIND_WAVES as f32);
        let peak_frequency = 0.877 * EARTH_GRAVITY / self.speed;
        // The standard deviation of the surface is a quarter of the significant wave height.
        let height_deviation = 0.25 * 0.21 * self.speed * self.speed / EARTH_GRAVITY;
        (0..WIND_WAVES).map(move |index| {
            // Jitter near the middle of the band keeps the sum of the waves from repeating.
            let energy_below = (index as f32 + 0.4 + 0.15 * random.signed()) / count;
            let frequency_squared =
                peak_frequency * peak_frequency * (-1.25 / energy_below.ln()).sqrt();
            Wave {
                amplitude: height_deviation * (2.0 / count).sqrt(),
                wavelength: TAU * EARTH_GRAVITY / frequency_squared,
                direction: Vec2::from_angle(0.7 * random.signed())
                    .rotate(self.direction.normalize()),
                phase: 0.5 * TAU * random.signed(),
            }
        })
    }
}

getters! { self: Wave;
    get_amplitude for new -> f32 { self.amplitude }
    get_wavelength for new -> f32 { self.wavelength }
    get_direction for new -> Vec2 { self.direction }
    get_phase for phase -> f32 { self.phase }
}
