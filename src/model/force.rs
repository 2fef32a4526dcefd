use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::getters::getters;
use super::limits::{self, Checked};

/// How a force or a torque is applied.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum ForceMode {
    /// In newtons, through the next step.
    #[default]
    Force,
    /// In m/s², through the next step, whatever the body's mass.
    Acceleration,
    /// In newton-seconds, at once.
    Impulse,
    /// In m/s, at once, whatever the body's mass.
    VelocityChange,
}

/// Forces and torques that act on a body in every step.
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

    /// A force in the body's axes.
    pub fn relative_force(self, force: impl Into<Vec3>) -> Self {
        Self { relative_force: force.into(), ..self }
    }

    /// A torque in world axes, in newton-metres.
    pub fn torque(self, torque: impl Into<Vec3>) -> Self {
        Self { torque: torque.into(), ..self }
    }

    /// A torque in the body's axes.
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
