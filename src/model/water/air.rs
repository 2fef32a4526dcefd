//! The description of air.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::model::getters::getters;
use crate::model::limits::{self, Checked};

/// Air, whose quadratic drag acts on all that is not under water. Give it to
/// [`Settings::air`](crate::Settings::air).
#[doc(alias = "wind", alias = "atmosphere")]
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Air {
    pub(crate) density: f32,
    pub(crate) velocity: Vec3,
}

impl Default for Air {
    fn default() -> Self {
        Self { density: 1.225, velocity: Vec3::ZERO }
    }
}

impl Air {
    /// The density in kg/m³. The default is 1.225, that of the standard atmosphere at sea level.
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// The wind, in m/s. It is the same everywhere, and raises no waves. The default is zero.
    pub fn velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    pub(crate) fn check(&self) -> Checked {
        limits::number("density", self.density, limits::COEFFICIENT)?;
        limits::vector("velocity", self.velocity, limits::FLOW_SPEED)
    }
}

getters! { self: Air;
    get_density for density -> f32 { self.density }
    get_velocity for velocity -> Vec3 { self.velocity }
}
