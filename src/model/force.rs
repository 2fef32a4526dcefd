//! Ways to apply forces and torques to a body.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::getters::getters;
use super::limits::{self, Checked};

/// What the vector of a force or a torque means. The units below are those of a force.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum ForceMode {
    /// A force in newtons, which acts throughout the next step.
    #[default]
    Force,
    /// An acceleration in m/s², which acts throughout the next step, whatever the body's mass.
    Acceleration,
    /// An impulse in newton-seconds, which acts at once.
    Impulse,
    /// A change of velocity in m/s, which acts at once, whatever the body's mass.
    VelocityChange,
}

/// Forces and torques that act on a body in every step. They add up, and each is zero by default.
///
/// Give it to [`Body::constant_force`](crate::Body::constant_force).
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[must_use]
pub struct ConstantForce {
    pub(crate) force: Vec3,
    pub(crate) relative_force: Vec3,
    pub(crate) torque: Vec3,
    pub(crate) relative_torque: Vec3,
}

impl ConstantForce {
    /// A force in world axes, in newtons.
    pub fn force(self, force: impl Into<Vec3>) -> Self {
        Self { force: force.into(), ..self }
    }

    /// A force in the body's axes, in newtons.
    #[doc(alias = "local_force")]
    pub fn relative_force(self, force: impl Into<Vec3>) -> Self {
        Self { relative_force: force.into(), ..self }
    }

    /// A torque in world axes, in newton-metres.
    pub fn torque(self, torque: impl Into<Vec3>) -> Self {
        Self { torque: torque.into(), ..self }
    }

    /// A torque in the body's axes, in newton-metres.
    #[doc(alias = "local_torque")]
    pub fn relative_torque(self, torque: impl Into<Vec3>) -> Self {
        Self { relative_torque: torque.into(), ..self }
    }

    pub(crate) fn check(&self) -> Checked {
        limits::vector("constant_force.force", self.force, limits::FORCE)?;
        limits::vector("constant_force.relative_force", self.relative_force, limits::FORCE)?;
        limits::vector("constant_force.torque", self.torque, limits::FORCE)?;
        limits::vector("constant_force.relative_torque", self.relative_torque, limits::FORCE)
    }
}

getters! { self: ConstantForce;
    get_force for force -> Vec3 { self.force }
    get_relative_force for relative_force -> Vec3 { self.relative_force }
    get_torque for torque -> Vec3 { self.torque }
    get_relative_torque for relative_torque -> Vec3 { self.relative_torque }
}
