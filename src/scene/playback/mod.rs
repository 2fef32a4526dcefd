//! Runs a built scene: adds it to a world, performs its actions, and saves and resumes it.

mod added;
mod assemblies;
mod editor;
mod names;
mod perform;
mod playback_state;
mod player;
mod script;
mod spawn;
mod undo;

pub use editor::Editor;
pub use names::{NamePattern, group_of};
pub use playback_state::PlaybackState;
pub use player::Playback;
