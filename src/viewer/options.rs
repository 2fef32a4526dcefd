//! What the command line tells the viewer.

use std::path::PathBuf;

use glam::UVec2;

use super::session::Engines;
use crate::render::RenderOptions;
use crate::{Scene, SceneOptions};

/// The viewer's initial state.
pub struct Options {
    pub scene: Scene,
    /// Where the scene came from, for reloading it.
    pub path: PathBuf,
    pub scene_options: SceneOptions,
    /// With `None`, the GPU backend, or the CPU backend if the adapter is a software one.
    pub engines: Option<Engines>,
    /// A part of the adapter's name.
    pub adapter: String,
    pub render_options: RenderOptions,
    /// The window's size, in logical pixels.
    pub size: UVec2,
    pub paused: bool,
    /// The step at which to pause.
    pub pause_at: Option<u64>,
}
