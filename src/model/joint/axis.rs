//! One degree of freedom of a joint, and what can act on it: limits, springs, drives and motors.

use std::f32::consts::TAU;

use serde::{Deserialize, Serialize};

use crate::error::Invalid;
use crate::model::getters::getters;
use crate::model::limits::{self, Checked};

const STIFFNESS: limits::Range = 0.0..=1e15;

/// A spring and a damper. The force is −stiffness × (position − target) − damper × velocity.
///
/// On a linear axis the units are N/m and N·s/m. On an angular axis they are N·m/rad and
/// N·m·s/rad.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Spring {
    pub(crate) stiffness: f32,
    pub(crate) damper: f32,
    pub(crate) target: f32,
}

impl Spring {
    /// A spring whose target is zero.
    #[doc(alias = "damping")]
    pub const fn new(stiffness: f32, damper: f32) -> Self {
        Self { stiffness, damper, target: 0.0 }
    }

    /// The angle in radians, or the offset in metres, at which the spring has no force.
    #[doc(alias = "target_position")]
    pub fn target(self, target: f32) -> Self {
        Self { target, ..self }
    }

    pub(crate) fn check(&self) -> Checked {
        self.check_as(["spring.stiffness", "spring.damper", "spring.target"])
    }

    pub(crate) fn check_as_soft_limit(&self) -> Checked {
        self.check_as(["soft.stiffness", "soft.damper", "soft.target"])
    }

    pub(super) fn check_as_drive(&self) -> Checked {
        self.check_as(["drive.stiffness", "drive.damper", "drive.target"])
    }

    fn check_as(&self, [stiffness, damper, target]: [&'static str; 3]) -> Checked {
        limits::number(stiffness, self.stiffness, STIFFNESS)?;
        limits::number(damper, self.damper, STIFFNESS)?;
        limits::number(target, self.target, limits::VERTEX)
    }
}

getters! { self: Spring;
    get_stiffness for new -> f32 { self.stiffness }
    get_damper for new -> f32 { self.damper }
    get_target for target -> f32 { self.target }
}

/// Moves a hinge, a slider or a [`JointAxis`] at a set velocity, as far as its force allows.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Motor {
    pub(crate) velocity: f32,
    pub(crate) force: f32,
    pub(crate) free_spin: bool,
}

impl Motor {
    /// A motor that aims at `velocity` (rad/s or m/s), with at most `force` (N·m or N).
    pub fn new(velocity: f32, force: f32) -> Self {
        Self { velocity, force, free_spin: false }
    }

    /// Whether the motor only speeds the joint up, and never brakes it. The default is `false`.
    pub fn free_spin(self, free_spin: bool) -> Self {
        Self { free_spin, ..self }
    }

    fn check(&self) -> Checked {
        limits::number("motor.velocity", self.velocity, limits::SPEED)?;
        limits::number("motor.force", self.force, limits::STRENGTH)
    }
}

getters! { self: Motor;
    get_velocity for new -> f32 { self.velocity }
    get_force for new -> f32 { self.force }
    get_free_spin for free_spin -> bool { self.free_spin }
}

/// The ends of a joint's travel: a hinge's angle, a slider's offset, a ball joint's twist, or a
/// [`JointAxis`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct JointLimits {
    pub(crate) min: f32,
    pub(crate) max: f32,
    pub(crate) min_bounce: f32,
    pub(crate) max_bounce: f32,
}

impl JointLimits {
    /// Limits in radians or in metres, which do not bounce. A limit in metres may be infinite.
    pub const fn new(min: f32, max: f32) -> Self {
        Self { min, max, min_bounce: 0.0, max_bounce: 0.0 }
    }

    /// The restitution of each end, from 0 to 1: the fraction of its speed that the joint
    /// rebounds with. The defaults are 0.
    #[doc(alias = "restitution")]
    pub fn bounce(self, min_bounce: f32, max_bounce: f32) -> Self {
        Self { min_bounce, max_bounce, ..self }
    }

    pub(super) fn check(&self, is_angle: bool) -> Checked {
        if self.min.is_nan() || self.max.is_nan() || self.min > self.max {
            return Err(Invalid::new("limits.max", "must be a number that is no less than `min`"));
        } else if is_angle
            && !(self.max - self.min <= TAU + 1e-5 && self.max.abs().max(self.min.abs()) <= TAU)
        {
            return Err(Invalid::new(
                "limits",
                "must lie within a turn of zero, and of each other",
            ));
        }
        limits::number("limits.min", self.min, f32::NEG_INFINITY..=1e6)?;
        limits::number("limits.max", self.max, -1e6..=f32::INFINITY)?;
        limits::number("limits.min_bounce", self.min_bounce, limits::FRACTION)?;
        limits::number("limits.max_bounce", self.max_bounce, limits::FRACTION)
    }
}

getters! { self: JointLimits;
    get_min for new -> f32 { self.min }
    get_max for new -> f32 { self.max }
    get_bounce for bounce -> (f32, f32) { (self.min_bounce, self.max_bounce) }
}

/// Pulls a [`JointAxis`] toward a target position and a target velocity: a PD controller.
///
/// The force is stiffness × (target − position) + damper × (target velocity − velocity), up to
/// the maximum force.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[doc(alias = "JointDrive", alias = "servo")]
#[must_use]
pub struct Drive {
    pub(crate) spring: Spring,
    #[serde(rename = "speed")]
    pub(crate) target_velocity: f32,
    #[serde(rename = "most_force")]
    pub(crate) max_force: f32,
    /// Whether the stiffness and the damper are per unit of effective mass.
    #[serde(rename = "ignores_mass")]
    pub(crate) is_acceleration: bool,
}

impl Drive {
    /// A drive with this spring's stiffness, damper and target.
    pub const fn new(spring: Spring) -> Self {
        Self { spring, target_velocity: 0.0, max_force: f32::INFINITY, is_acceleration: false }
    }

    /// The velocity that the damper pulls toward, in m/s or rad/s. The default is 0. Any other
    /// value needs a damper.
    pub fn target_velocity(self, target_velocity: f32) -> Self {
        Self { target_velocity, ..self }
    }

    /// The largest force in N, or torque in N·m. The default is infinity.
    pub fn max_force(self, max_force: f32) -> Self {
        Self { max_force, ..self }
    }

    /// Whether the spring gives an acceleration instead of a force, so that the motion does not
    /// depend on the bodies' masses. The stiffness is then in 1/s², and the damper in 1/s. The
    /// default is `false`.
    pub fn acceleration(self, acceleration: bool) -> Self {
        Self { is_acceleration: acceleration, ..self }
    }

    fn check(&self) -> Checked {
        self.spring.check()?;
        limits::number("drive.target_velocity", self.target_velocity, limits::SPEED)?;
        limits::number("drive.max_force", self.max_force, limits::STRENGTH)
    }
}

getters! { self: Drive;
    get_spring for new -> Spring { self.spring }
    get_target_velocity for target_velocity -> f32 { self.target_velocity }
    get_max_force for max_force -> f32 { self.max_force }
    get_acceleration for acceleration -> bool { self.is_acceleration }
}

/// How a [six-axis joint](crate::Joint::six_axis) moves along or about one axis of its frame.
///
/// An axis is locked, free or limited. One that is not locked can have a drive, a motor or both.
/// The default is free.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[doc(alias = "dof", alias = "ConfigurableJointMotion")]
#[must_use]
pub struct JointAxis {
    pub(crate) limits: Option<JointLimits>,
    /// The spring that pushes the axis back within its limits, if they are soft.
    #[serde(rename = "give")]
    pub(crate) soft: Option<Spring>,
    pub(crate) drive: Option<Drive>,
    pub(crate) motor: Option<Motor>,
}

impl JointAxis {
    /// An axis that stays at zero. This is the same as limits from zero to zero.
    pub const fn locked() -> Self {
        Self::between(0.0, 0.0)
    }

    /// An axis with no limits.
    pub const fn free() -> Self {
        Self { limits: None, soft: None, drive: None, motor: None }
    }

    /// An axis that moves between limits.
    pub const fn limited(limits: JointLimits) -> Self {
        Self { limits: Some(limits), ..Self::free() }
    }

    /// Makes the limits soft: the axis can pass them, and this spring pushes it back. The spring
    /// takes no target, and the limits no bounce. By default limits are hard.
    pub fn soft(self, spring: impl Into<Option<Spring>>) -> Self {
        Self { soft: spring.into(), ..self }
    }

    /// Sets the drive, or with `None` removes it.
    pub fn drive(self, drive: impl Into<Option<Drive>>) -> Self {
        Self { drive: drive.into(), ..self }
    }

    /// Sets the motor, or with `None` removes it.
    pub fn motor(self, motor: impl Into<Option<Motor>>) -> Self {
        Self { motor: motor.into(), ..self }
    }

    /// Whether the axis has hard limits from zero to zero.
    pub fn is_locked(&self) -> bool {
        self.soft.is_none()
            && self.limits.is_some_and(|limits| limits.min == 0.0 && limits.max == 0.0)
    }

    pub(crate) const fn between(min: f32, max: f32) -> Self {
        Self::limited(JointLimits::new(min, max))
    }

    /// Whether a motor or a drive keeps the axis moving.
    pub(crate) fn is_driven(&self) -> bool {
        self.motor.is_some_and(|motor| motor.velocity != 0.0 && motor.force > 0.0)
            || self
                .drive
                .is_some_and(|drive| drive.target_velocity != 0.0 && drive.spring.damper > 0.0)
    }

    /// Checks that each number is in its range.
    pub(super) fn check(&self) -> Checked {
        self.limits.iter().try_for_each(|limits| limits.check(false))?;
        self.soft.iter().try_for_each(Spring::check)?;
        self.drive.iter().try_for_each(Drive::check)?;
        self.motor.iter().try_for_each(Motor::check)
    }
}

getters! { self: JointAxis;
    /// A free axis has none.
    get_limits for limited -> Option<JointLimits> { self.limits }
    get_soft for soft -> Option<Spring> { self.soft }
    get_drive for drive -> Option<Drive> { self.drive }
    get_motor for motor -> Option<Motor> { self.motor }
}
