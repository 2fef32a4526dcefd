//! The interface through which the benchmark drives an engine, and its implementation for Flotsam.

use flotsam::internals::buffers::Buffer;
use flotsam::internals::download;
use flotsam::{Backend, Playback, Scene};

use crate::Fallible;
use crate::model::Pose;

/// A physics engine that is running one scene.
pub trait Simulator {
    /// Describes what the engine runs on.
    fn device(&self) -> String;
    /// Runs `steps` steps, and returns when they have finished.
    fn advance(&mut self, steps: u32) -> Fallible<()>;
    /// The pose of each of the model's bodies.
    fn poses(&mut self) -> Fallible<Vec<Pose>>;
    /// The engine's memory, if that is known. `heap` is what it has taken from Rust's allocator.
    fn memory_bytes(&mut self, heap: u64) -> Fallible<Option<u64>>;
    /// Whether the engine has raised its own effort in the last step.
    fn has_extra_effort(&mut self) -> Fallible<bool> {
        Ok(false)
    }
}

/// A scene that runs on one of Flotsam's backends.
pub struct Flotsam {
    playback: Playback,
    device: String,
}

impl Flotsam {
    pub fn new(scene: &Scene, backend: Backend) -> Fallible<Self> {
        let mut playback = scene.start(backend)?;
        let info = playback.world().backend();
        let device = info.name + if info.software { ", a software adapter" } else { "" };
        Ok(Self { playback, device })
    }
}

impl Simulator for Flotsam {
    fn device(&self) -> String {
        self.device.clone()
    }

    fn advance(&mut self, steps: u32) -> Fallible<()> {
        (0..steps).try_for_each(|_| self.playback.step())?;
        Ok(self.playback.world().wait()?)
    }

    fn poses(&mut self) -> Fallible<Vec<Pose>> {
        let states = download(self.playback.world(), &[Buffer::States])?.states;
        Ok(states.iter().map(|at| Pose { position: at.position, rotation: at.rotation }).collect())
    }

    fn memory_bytes(&mut self, _heap: u64) -> Fallible<Option<u64>> {
        Ok(Some(self.playback.world().summary()?.memory_bytes))
    }

    fn has_extra_effort(&mut self) -> Fallible<bool> {
        let world = self.playback.world();
        Ok(world.summary()?.max_sweeps > world.settings().get_sweeps())
    }
}
