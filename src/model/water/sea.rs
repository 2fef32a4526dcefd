//! The description of the sea: its level, its model and its waves.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::spectrum::Spectrum;
use super::waves::{WIND_WAVES, Wave, Wind};
use crate::error::Invalid;
use crate::model::getters::getters;
use crate::model::limits::{self, Checked, MAX_WAVES};

/// How water acts on a moving body. Where a body floats at rest is the same in both.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum WaterModel {
    /// Buoyancy and a strong resistance, so that things settle quickly, as in a game.
    #[default]
    Simple,
    /// Added mass, radiation damping and quadratic drag, so that things move as real ones do.
    Marine,
}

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
    #[serde(default)]
    pub(crate) model: WaterModel,
    #[serde(default = "deep")]
    pub(crate) depth: f32,
    #[serde(default)]
    pub(crate) ramp: f32,
    #[serde(default)]
    pub(crate) spectrum: Option<Spectrum>,
    /// An earlier sea whose waves are fading out, and how far that has got.
    #[serde(default)]
    pub(crate) fade: Option<Box<(Water, f32)>>,
}

fn deep() -> f32 {
    f32::INFINITY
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
            model: WaterModel::Simple,
            depth: deep(),
            ramp: 0.0,
            spectrum: None,
            fade: None,
        }
    }

    /// The default is [`WaterModel::Simple`].
    pub fn model(self, model: WaterModel) -> Self {
        Self { model, ..self }
    }

    /// The depth that the waves feel, in metres. It is no floor. The default is infinity.
    pub fn depth(self, depth: f32) -> Self {
        Self { depth, ..self }
    }

    /// The waves grow from nothing during the world's first this many seconds. The default is 0.
    pub fn ramp(self, seconds: f32) -> Self {
        Self { ramp: seconds, ..self }
    }

    /// Adds the waves of an irregular sea, in place of those of any earlier spectrum.
    pub fn spectrum(self, spectrum: impl Into<Option<Spectrum>>) -> Self {
        Self { spectrum: spectrum.into(), ..self }
    }

    /// Mixes in the waves of an `earlier` sea, which alone remain at a `progress` of 0 and are gone
    /// at 1. Raise it from step to step, to change the waves without a jump.
    ///
    /// Two spectra of different shapes should have different seeds. Otherwise their waves are not
    /// independent, and the sea is up to 30% lower half way.
    pub fn fading_from(self, earlier: &Self, progress: f32) -> Self {
        let earlier = Self { fade: None, ..earlier.clone() };
        Self { fade: Some(Box::new((earlier, progress))), ..self }
    }

    /// The density in kg/m³. The default is 1,000.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// Multiplies simple water's resistance, or marine water's quadratic drag. The default is 1, and 0 is none.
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

    pub(crate) fn check(&self) -> Checked {
        limits::number("height", self.height, limits::COORDINATE)?;
        check_liquid(self.density, self.drag, self.current)?;
        limits::number("depth", self.depth, 0.01..=f32::INFINITY)?;
        limits::number("ramp", self.ramp, limits::SECONDS)?;
        self.spectrum.iter().try_for_each(Spectrum::check)?;
        if let Some((earlier, progress)) = self.get_fading_from() {
            limits::number("progress", progress, limits::FRACTION)?;
            earlier.check()?;
        }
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

/// Checks what the sea and a pool have in common.
pub(super) fn check_liquid(density: f32, drag: f32, current: Vec3) -> Checked {
    limits::number("density", density, limits::DENSITY)?;
    limits::number("drag", drag, limits::COEFFICIENT)?;
    limits::vector("current", current, limits::FLOW_SPEED)
}

getters! { self: Water;
    get_height for at -> f32 { self.height }
    get_density for density -> f32 { self.density }
    get_model for model -> WaterModel { self.model }
    get_depth for depth -> f32 { self.depth }
    get_ramp for ramp -> f32 { self.ramp }
    get_spectrum for spectrum -> Option<Spectrum> { self.spectrum }
    get_fading_from for fading_from -> Option<(&Water, f32)> { self.fade.as_ref().map(|fade| (&fade.0, fade.1)) }
    get_drag for drag -> f32 { self.drag }
    get_current for current -> Vec3 { self.current }
    /// The waves of the wind are not among them.
    get_waves for wave -> &[Wave] { &self.waves }
    get_wind for wind -> Option<(f32, Vec2, u64)> {
        self.wind.map(|wind| (wind.speed, wind.direction, wind.seed))
    }
}
