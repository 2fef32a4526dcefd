//! The TOML format of scenes: its tables and values, and errors that point at a line.

mod document;
mod fingerprint;
mod overrides;
mod source;
mod suggestions;
pub mod tables;
pub mod values;
pub mod water_tables;

pub use document::Document;
pub use fingerprint::SceneInputs;
pub use source::{built_in_scenes, built_in_text, read_text};
pub use suggestions::{hint, unknown_name};
