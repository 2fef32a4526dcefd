//! The prescribed motion of a kinematic body: curves over time for its translation and rotation.

mod curve;
mod description;
mod spline;

pub use curve::Curve;
pub use description::Motion;
pub(crate) use description::rotation_from_euler;
