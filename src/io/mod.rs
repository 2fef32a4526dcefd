//! Reads and writes files: text in the usual encodings, and meshes as exporters save them.

pub mod erased;
mod files;
pub mod gltf;
mod mesh_file;
mod obj;
#[cfg(any(feature = "cli", feature = "internals"))]
pub mod plot;
mod soup;
mod stl;
pub mod text;

#[cfg(feature = "cli")]
pub use files::temporary_beside;
pub use files::{Parsed, describe, extension, read, replace};
pub use mesh_file::open_mesh;
pub use soup::Soup;
