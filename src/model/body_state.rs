//! What a world reports about where a body is.

use glam::{Quat, Vec3};

/// A body's pose and velocities in the world, from [`World::state`](crate::World::state).
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// The position of the body's origin, in metres.
    pub position: Vec3,
    /// The body's rotation.
    pub rotation: Quat,
    /// The velocity of the body's centre of mass, in m/s.
    pub velocity: Vec3,
    /// The body's angular velocity in world axes, in rad/s.
    pub angular_velocity: Vec3,
    /// Whether the body is asleep.
    pub asleep: bool,
}

/// Where to draw a body, from [`World::poses`](crate::World::poses).
#[doc(alias = "Transform")]
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The position of the body's origin, in metres.
    pub position: Vec3,
    /// The body's rotation.
    pub rotation: Quat,
}
