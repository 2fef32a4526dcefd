//! The description of water: its surface, its waves, and the floaters that can replace buoyancy.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Random;
use super::getters::getters;
use super::limits::{self, Checked, MAX_FLOATERS_PER_BODY, MAX_WAVES};
use crate::error::Invalid;

/// How many waves stand for the spectrum of a wind.
const WIND_WAVES: usize = 8;
/// The gravity that the wind's spectrum assumes, whatever the world's is, in m/s².
const EARTH_GRAVITY: f32 = 9.81;

/// A sea that fills everything below its surface. Give it to
/// [`Settings::water`](crate::Settings::water).
#[doc(alias = "ocean", alias = "fluid")]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Water {
    pub(crate) height: f32,
    pub(crate) density: f32,
    pub(crate) drag: f32,
    pub(crate) current: Vec3,
    pub(crate) waves: Vec<Wave>,
    pub(crate) wind: Option<Wind>,
}

/// A sinusoidal deep-water wave, to give to [`Water::wave`].
///
/// At the horizontal point p it adds amplitude · sin(k d·p − ω t + phase) to the height. Here d is
/// its direction, k = 2π / wavelength, and ω² = g k.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Wave {
    pub(crate) amplitude: f32,
    pub(crate) wavelength: f32,
    pub(crate) direction: Vec2,
    pub(crate) phase: f32,
}

/// The arguments of [`Water::wind`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Wind {
    speed: f32,
    direction: Vec2,
    seed: u64,
}

/// Points that hold a body up in place of its displaced volume, as in many games. Give them to
/// [`Body::floaters`](crate::Body::floaters).
#[doc(alias = "pontoons")]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Floaters {
    pub(crate) points: Vec<Vec3>,
    pub(crate) power: f32,
    pub(crate) underwater_drag: f32,
    pub(crate) underwater_angular_drag: f32,
}

impl Water {
    /// Still, fresh water whose mean surface is at this Y, in metres.
    pub fn at(height: f32) -> Self {
        Self {
            height,
            density: 1000.0,
            drag: 1.0,
            current: Vec3::ZERO,
            waves: Vec::new(),
            wind: None,
        }
    }

    /// The density in kg/m³. The default is 1,000.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Multiplies the water's resistance to motion. The default is 1, and 0 is none.
    pub fn drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// The velocity of all of the water, in m/s. It does not carry the waves along. The default is
    /// zero.
    #[doc(alias = "flow")]
    pub fn current(self, current: impl Into<Vec3>) -> Self {
        Self { current: current.into(), ..self }
    }

    /// Adds a wave. The limit is 32, of which a wind takes 8.
    pub fn wave(mut self, wave: Wave) -> Self {
        self.waves.push(wave);
        self
    }

    /// Adds the eight waves of a fully developed sea (the Pierson-Moskowitz spectrum), in place of
    /// those of any earlier wind.
    ///
    /// The wind blows at `speed`, from 0 to 100 m/s, toward `direction` as (x, z). The same `seed`
    /// always gives the same waves.
    pub fn wind(self, speed: f32, direction: impl Into<Vec2>, seed: u64) -> Self {
        Self { wind: Some(Wind { speed, direction: direction.into(), seed }), ..self }
    }

    /// The given waves and then the wind's, without those that have no amplitude.
    pub(crate) fn all_waves(&self) -> impl Iterator<Item = Wave> {
        let wind_waves =
            self.wind.into_iter().filter(|wind| wind.speed > 0.1).flat_map(Wind::waves);
        self.waves.iter().copied().chain(wind_waves).filter(|wave| wave.amplitude > 0.0)
    }

    pub(crate) fn check(&self) -> Checked {
        limits::number("height", self.height, limits::COORDINATE)?;
        limits::number("density", self.density, limits::DENSITY)?;
        limits::number("drag", self.drag, limits::COEFFICIENT)?;
        limits::vector("current", self.current, -1e4..=1e4)?;
        if let Some(wind) = self.wind {
            limits::number("wind.speed", wind.speed, 0.0..=100.0)?;
            limits::direction("wind.direction", wind.direction.extend(0.0))?;
        }
        let count = self.waves.len() + self.wind.map_or(0, |_| WIND_WAVES);
        if count > MAX_WAVES {
            let problem = format!(
                "makes {count}, but the limit is {MAX_WAVES}. A wind counts as {WIND_WAVES}"
            );
            return Err(Invalid::new("waves", problem));
        }
        self.waves.iter().try_for_each(Wave::check)
    }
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
    fn waves(self) -> impl Iterator<Item = Wave> {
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

impl Floaters {
    /// From 1 to 256 points in the body's frame, which scale with the body.
    pub fn new(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        let points = points.into_iter().map(Into::into).collect();
        Self { points, power: 15.0, underwater_drag: 3.0, underwater_angular_drag: 1.0 }
    }

    /// The upward force on each point, in newtons per metre of its depth. The default is 15.
    #[doc(alias = "stiffness")]
    pub fn power(self, power: f32) -> Self {
        Self { power, ..self }
    }

    /// The drag and angular drag, in 1/s, that replace the body's own while any point is under
    /// water. The defaults are 3 and 1.
    pub fn underwater_drag(self, drag: f32, angular_drag: f32) -> Self {
        Self { underwater_drag: drag, underwater_angular_drag: angular_drag, ..self }
    }

    pub(crate) fn check(&self) -> Checked {
        limits::count("floaters.points", self.points.len() as u32, 1..=MAX_FLOATERS_PER_BODY)?;
        let check_point = |&point| limits::vector("floaters.points", point, -1e6..=1e6);
        self.points.iter().try_for_each(check_point)?;
        limits::number("floaters.power", self.power, 0.0..=1e12)?;
        limits::number("floaters.underwater_drag", self.underwater_drag, limits::DRAG)?;
        limits::number(
            "floaters.underwater_angular_drag",
            self.underwater_angular_drag,
            limits::DRAG,
        )
    }
}

getters! { self: Water;
    get_height for at -> f32 { self.height }
    get_density for density -> f32 { self.density }
    get_drag for drag -> f32 { self.drag }
    get_current for current -> Vec3 { self.current }
    /// The waves of the wind are not among them.
    get_waves for wave -> &[Wave] { &self.waves }
    get_wind for wind -> Option<(f32, Vec2, u64)> {
        self.wind.map(|wind| (wind.speed, wind.direction, wind.seed))
    }
}

getters! { self: Wave;
    get_amplitude for new -> f32 { self.amplitude }
    get_wavelength for new -> f32 { self.wavelength }
    get_direction for new -> Vec2 { self.direction }
    get_phase for phase -> f32 { self.phase }
}

getters! { self: Floaters;
    get_points for new -> &[Vec3] { &self.points }
    get_power for power -> f32 { self.power }
    get_underwater_drag for underwater_drag -> (f32, f32) {
        (self.underwater_drag, self.underwater_angular_drag)
    }
}
