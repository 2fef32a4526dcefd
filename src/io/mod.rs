//! Reads and writes files: text in the usual encodings, and meshes and tables as people save them.

pub mod erased;
#[cfg(feature = "cli")]
pub mod export;
mod files;
pub mod gltf;
mod mesh_file;
mod motion_file;
mod obj;
#[cfg(any(feature = "cli", feature = "internals"))]
pub mod plot;
mod soup;
mod stl;
pub mod table;
pub mod text;
#[cfg(feature = "cli")]
pub mod time_plot;

#[cfg(feature = "cli")]
pub use files::temporary_beside;
pub use files::{NO_SUCH_FILE, Parsed, describe, extension, open, read, save};
pub use mesh_file::{open_mesh, open_objects};
pub use motion_file::{Channel, open_motion};
pub use soup::Soup;
