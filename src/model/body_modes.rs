//! A body's modes: what moves it, how it is drawn, and whether it uses CCD.

use serde::{Deserialize, Serialize};

/// What moves a body.
#[doc(alias = "MotionType", alias = "RigidBodyType")]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BodyKind {
    /// Forces, contacts and joints move the body.
    #[default]
    Dynamic,
    /// The body keeps the velocities that it is given. It pushes dynamic bodies, and nothing pushes
    /// it back.
    Kinematic,
    /// The body stays where it is put.
    #[doc(alias = "Fixed")]
    Static,
}

/// How [`World::poses`](crate::World::poses) places a body between steps. It never changes the
/// simulation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Interpolation {
    /// The body is drawn where the last step left it.
    #[default]
    None,
    /// The body is drawn partway through the last step, which is smooth and one step late.
    Interpolate,
    /// The body is drawn where its velocities will take it. This is not late, but is wrong for a
    /// moment when the body hits something.
    Extrapolate,
}

/// Whether a dynamic body uses continuous collision detection (CCD), which keeps it from tunnelling
/// through colliders when it is fast.
#[doc(alias = "ccd", alias = "bullet")]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CollisionDetection {
    /// No CCD. The body is safe while it moves less than its own size in a step.
    #[default]
    Discrete,
    /// The body never passes through a collider, whether static or moving.
    Continuous,
    /// The same as [`Continuous`](Self::Continuous). Unity uses this name for a body that must also
    /// stop at dynamic ones.
    ContinuousDynamic,
}
