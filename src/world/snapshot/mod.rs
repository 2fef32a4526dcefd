//! Saves a whole world as bytes, and rebuilds it from them.

mod container;
mod format;
pub mod restore;
pub mod save;
pub mod user_data;
mod worlds;

pub use container::Snapshot;
