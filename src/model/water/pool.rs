//! The description of water that has edges.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::sea::{WaterModel, check_liquid};
use crate::error::Invalid;
use crate::model::getters::getters;
use crate::model::limits::{self, Checked};

/// A box of water without waves, to give to [`Settings::pools`](crate::Settings::pools). Inside
/// the box it replaces the sea. It has no walls: those are colliders of your own.
#[doc(alias = "tank", alias = "river", alias = "WaterVolume")]
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Pool {
    pub(crate) min: Vec3,
    pub(crate) max: Vec3,
    pub(crate) model: WaterModel,
    pub(crate) density: f32,
    pub(crate) drag: f32,
    pub(crate) current: Vec3,
}

impl Pool {
    /// Still, fresh water between two corners, in metres. Its surface is at the Y of `max`.
    pub fn new(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Self {
        let (min, max) = (min.into(), max.into());
        Self {
            min,
            max,
            model: WaterModel::Simple,
            density: 1000.0,
            drag: 1.0,
            current: Vec3::ZERO,
        }
    }

    /// The default is [`WaterModel::Simple`].
    pub fn model(self, model: WaterModel) -> Self {
        Self { model, ..self }
    }

    /// The density in kg/m³. The default is 1,000.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// As [`Water::drag`](crate::Water::drag). The default is 1.
    pub fn drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// The velocity of the water, in m/s. The default is zero.
    pub fn current(self, current: impl Into<Vec3>) -> Self {
        Self { current: current.into(), ..self }
    }

    pub(crate) fn check(&self) -> Checked {
        limits::vector("min", self.min, limits::COORDINATE)?;
        limits::vector("max", self.max, limits::COORDINATE)?;
        if self.min.cmpge(self.max).any() {
            return Err(Invalid::new("max", "must be above `min` on each axis"));
        }
        check_liquid(self.density, self.drag, self.current)
    }
}

getters! { self: Pool;
    get_min for new -> Vec3 { self.min }
    get_max for new -> Vec3 { self.max }
    get_model for model -> WaterModel { self.model }
    get_density for density -> f32 { self.density }
    get_drag for drag -> f32 { self.drag }
    get_current for current -> Vec3 { self.current }
}
