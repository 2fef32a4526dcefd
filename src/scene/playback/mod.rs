//! Runs a built scene: adds it to a world, performs its actions, and saves and resumes it.

mod assemblies;
mod perform;
mod playback_state;
mod player;
mod spawn;

pub use playback_state::PlaybackState;
pub use player::Playback;
