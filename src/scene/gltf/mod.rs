//! Imports the bodies and joints of a glTF file that uses `KHR_physics_rigid_bodies`.
//!
//! `source` reads the file into the objects of `schema`. `import` walks its nodes, and has
//! `shapes` and `joints` convert what they hold. docs/gltf.md lists the mapping.

mod frame;
mod import;
mod joints;
mod schema;
mod shapes;
mod source;

pub use import::{ImportedJoint, import, is_gltf};
pub use schema::CollisionFilter;
