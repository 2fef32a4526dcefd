use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Random;
use super::getters::getters;
use super::limits::{self, Checked, MAX_FLOATERS_PER_BODY, MAX_WAVES};
use crate::error::Invalid;

const WIND_WAVES: usize = 8;
const EARTH_GRAVITY: f32 = 9.81;

/// A sea that fills everything below its surface.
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

/// A deep-water wave. It adds amplitude · sin(k d·p − ω t + phase) to the height, with ω² = g k.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Wave {
    pub(crate) amplitude: f32,
    pub(crate) wavelength: f32,
    pub(crate) direction: Vec2,
    pub(crate) phase: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Wind {
    speed: f32,
    direction: Vec2,
    seed: u64,
}

/// Points that hold a body up in place of its displaced volume, as in many games.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Floaters {
    pub(crate) points: Vec<Vec3>,
    pub(crate) power: f32,
    pub(crate) underwater_drag: f32,
    pub(crate) underwater_angular_drag: f32,
}

impl Water {
    /// Still, fresh water with its surface at this Y.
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

    /// In kg/m³.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Scales all of the water's resistance. The default is 1, and 0 is none.
    pub fn drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// The velocity of all of the water. It does not carry the waves along.
    pub fn current(self, current: impl Into<Vec3>) -> Self {
        Self { current: current.into(), ..self }
    }

    /// Adds a wave.
    pub fn wave(mut self, wave: Wave) -> Self {
        self.waves.push(wave);
        self
    }

    /// Gives it the eight waves of a sea that a wind of this many m/s, blowing toward (x, z), has
    /// raised in full.
    pub fn wind(self, speed: f32, direction: impl Into<Vec2>, seed: u64) -> Self {
        Self { wind: Some(Wind { speed, direction: direction.into(), seed }), ..self }
    }

    pub(crate) fn all_waves(&self) -> impl Iterator<Item = Wave> {
        let blown = self.wind.into_iter().filter(|wind| wind.speed > 0.1).flat_map(Wind::waves);
        self.waves.iter().copied().chain(blown).filter(|wave| wave.amplitude > 0.0)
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
    /// The amplitude is half the height from trough to crest. It runs toward (x, z).
    pub fn new(amplitude: f32, wavelength: f32, direction: impl Into<Vec2>) -> Self {
        Self { amplitude, wavelength, direction: direction.into(), phase: 0.0 }
    }

    /// In radians.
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
    /// Pierson and Moskowitz's spectrum, in parts of equal energy. It peaks at ωₚ = 0.877 g / U, has the
    /// share exp(−1.25 (ωₚ / ω)⁴) of its energy below ω, and a significant height of 0.21 U² / g.
    fn waves(self) -> impl Iterator<Item = Wave> {
        let (mut random, count) = (Random(self.seed), WIND_WAVES as f32);
        let peak = 0.877 * EARTH_GRAVITY / self.speed;
        let deviation = 0.25 * 0.21 * self.speed * self.speed / EARTH_GRAVITY;
        (0..WIND_WAVES).map(move |k| {
            let share = (k as f32 + 0.4 + 0.15 * random.signed()) / count;
            let frequency_squared = peak * peak * (-1.25 / share.ln()).sqrt();
            Wave {
                amplitude: deviation * (2.0 / count).sqrt(),
                wavelength: TAU * EARTH_GRAVITY / frequency_squared,
                direction: Vec2::from_angle(0.7 * random.signed())
                    .rotate(self.direction.normalize()),
                phase: 0.5 * TAU * random.signed(),
            }
        })
    }
}

impl Floaters {
    /// The points are in the body's frame, and follow its scale.
    pub fn new(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        let points = points.into_iter().map(Into::into).collect();
        Self { points, power: 15.0, underwater_drag: 3.0, underwater_angular_drag: 1.0 }
    }

    /// Each point is pushed up with this many newtons for each metre that it is under. The default is 15.
    pub fn power(self, power: f32) -> Self {
        Self { power, ..self }
    }

    /// These replace the body's drag and angular drag while any point is under. The defaults are 3 and 1.
    pub fn underwater_drag(self, drag: f32, angular_drag: f32) -> Self {
        Self { underwater_drag: drag, underwater_angular_drag: angular_drag, ..self }
    }

    pub(crate) fn check(&self) -> Checked {
        limits::count("floaters.points", self.points.len() as u32, 1..=MAX_FLOATERS_PER_BODY)?;
        let point = |&point| limits::vector("floaters.points", point, -1e6..=1e6);
        self.points.iter().try_for_each(point)?;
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
