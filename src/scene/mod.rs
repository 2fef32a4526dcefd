//! Scene files: TOML and glTF in, a running world out.
//!
//! `load` is the entry point. Each of the folders uses only those that are listed after it:
//!
//! - `playback` adds a scene to a world, and performs its actions as the world steps.
//! - `build` turns the file's tables into checked bodies, joints, actions and queries.
//! - `gltf` imports the bodies and joints of a glTF file.
//! - `format` parses the TOML into tables, and traces an error to its line.

mod build;
mod format;
mod gltf;
mod load;
mod playback;

pub(crate) use build::{QueryResult, edits};
pub(crate) use format::{built_in_scenes, built_in_text};
pub use format::{hint, read_text};
pub use load::{Scene, SceneOptions};
pub(crate) use playback::NamePattern;
pub use playback::{Editor, Playback, group_of};
