//! What users describe, and the checks that each description must pass.

mod attractor;
mod body;
mod character;
mod collider;
mod force;
mod hull;
mod joint;
pub(crate) mod limits;
mod mass;
mod material;
mod mesh;
mod random;
mod settings;
mod soundness;
mod water;
mod wheel;

pub use attractor::{Attractor, Falloff};
pub(crate) use body::Weight;
pub use body::{Axes, Body, BodyKind, BodyState, CollisionDetection, Interpolation, Pose};
pub use character::Character;
pub use collider::Collider;
pub(crate) use collider::{Shape, Solid, stretch};
pub use force::{ConstantForce, ForceMode};
pub use hull::ConvexHull;
pub(crate) use hull::{Polyhedron, edges_of, ring};
pub(crate) use joint::{Drive, Freedom, Freedoms, JointKind};
pub use joint::{Joint, JointLimits, Motor, Spring};
pub use mass::MassProperties;
pub use material::{Combine, Material};
pub(crate) use mesh::Surface;
pub use mesh::TriangleMesh;
pub(crate) use random::{Random, fibonacci_point};
pub use settings::{Quality, Settings};
pub use water::{Floaters, Water, Wave};
pub use wheel::{Controls, SlipCurve, Wheel};
