//! What users describe, and the checks that each description must pass.

mod attractor;
mod body;
mod collider;
mod force;
pub(crate) mod limits;
mod mass;
mod material;
mod random;
mod settings;
mod water;

pub use attractor::{Attractor, Falloff};
pub(crate) use body::Weight;
pub use body::{Axes, Body, BodyKind, BodyState, Interpolation, Pose};
pub use collider::Collider;
pub(crate) use collider::{RoundedBox, Shape, stretch};
pub use force::{ConstantForce, ForceMode};
pub(crate) use mass::MassProperties;
pub use material::{Combine, Material};
pub(crate) use random::Random;
pub use settings::{Quality, Settings};
pub use water::{Floaters, Water, Wave};
