//! The points that can hold a body up in place of its displaced volume.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::model::getters::getters;
use crate::model::limits::{self, Checked, MAX_FLOATERS_PER_BODY};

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

getters! { self: Floaters;
    get_points for new -> &[Vec3] { &self.points }
    get_power for power -> f32 { self.power }
    get_underwater_drag for underwater_drag -> (f32, f32) {
        (self.underwater_drag, self.underwater_angular_drag)
    }
}
