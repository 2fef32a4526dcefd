//! The descriptions that users build (bodies, colliders, joints, water and settings), and their
//! validation. Nothing here knows of a world or a backend.

mod attractor;
mod axes;
mod body;
mod body_modes;
mod body_state;
mod character;
mod collider;
mod force;
mod getters;
mod hull;
mod joint;
pub(crate) mod limits;
mod mass;
mod material;
mod mesh;
mod motion;
mod random;
mod settings;
mod validate;
mod water;
mod wheel;

pub use attractor::{Attractor, Falloff};
pub use axes::Axes;
pub use body::Body;
pub(crate) use body::MassSource;
pub use body_modes::{BodyKind, CollisionDetection, Interpolation};
pub use body_state::{BodyState, Pose};
pub use character::Character;
pub use collider::{Collider, Shape};
pub(crate) use collider::{Solid, inherited_scale};
pub use force::{ConstantForce, ForceMode};
pub use hull::ConvexHull;
pub(crate) use hull::{Polyhedron, edges_of};
pub(crate) use joint::SolverAxes;
pub use joint::{Drive, Joint, JointAxis, JointKind, JointLimits, Motor, Spring};
pub use mass::MassProperties;
pub use material::{Combine, Material};
pub(crate) use mesh::MeshData;
pub use mesh::TriangleMesh;
pub(crate) use motion::rotation_from_euler;
pub use motion::{Curve, Motion};
pub(crate) use random::{Random, fibonacci_point};
pub use settings::{Quality, Settings};
pub use water::{Floaters, Water, Wave};
pub use wheel::{Controls, SlipCurve, Wheel};
