//! Point gravity: a body that pulls other bodies toward it, as a planet does.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::getters::getters;
use super::limits::{self, Checked};

/// How an attractor's pull changes with distance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Falloff {
    /// The acceleration is `constant` × the attractor's mass / distance².
    #[default]
    InverseSquare,
    /// The acceleration is `constant` at any distance.
    Constant,
}

/// Point gravity: a pull on every other dynamic body, toward a point on the body that has it.
///
/// Give it to [`Body::attractor`](crate::Body::attractor). Nothing pulls back on that body.
#[doc(alias = "gravity_field", alias = "planet")]
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Attractor {
    pub(crate) constant: f32,
    pub(crate) center: Vec3,
    pub(crate) falloff: Falloff,
    pub(crate) range: f32,
}

impl Attractor {
    /// An inverse-square attractor at its body's origin, with unlimited range.
    ///
    /// `constant` is the gravitational constant in m³/(kg·s²), or with [`Falloff::Constant`] the
    /// acceleration in m/s². A negative one repels.
    pub fn new(constant: f32) -> Self {
        Self { constant, center: Vec3::ZERO, falloff: Falloff::default(), range: f32::INFINITY }
    }

    /// The point that bodies are pulled toward, in the body's frame. The default is its origin.
    pub fn center(self, center: impl Into<Vec3>) -> Self {
        Self { center: center.into(), ..self }
    }

    /// How the pull changes with distance. The default is [`Falloff::InverseSquare`].
    pub fn falloff(self, falloff: Falloff) -> Self {
        Self { falloff, ..self }
    }

    /// The distance in metres past which there is no pull. The default is infinity.
    pub fn range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    pub(crate) fn check(&self) -> Checked {
        limits::number("attractor.constant", self.constant, -1e9..=1e9)?;
        limits::vector("attractor.center", self.center, limits::COORDINATE)?;
        limits::number("attractor.range", self.range, 0.0..=f32::INFINITY)
    }
}

getters! { self: Attractor;
    get_constant for new -> f32 { self.constant }
    get_center for center -> Vec3 { self.center }
    get_falloff for falloff -> Falloff { self.falloff }
    get_range for range -> f32 { self.range }
}
