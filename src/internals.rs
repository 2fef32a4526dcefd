//! Passes and records, for this crate's own tests and benches. Nothing here is promised to stay.

pub use crate::backend::{cpu, device, engine, gpu, job, readback};
pub use crate::io::plot;
pub use crate::pipeline::{buffers, constants, flags, layout, passes, records, schedule};
use crate::{Result, Settings, World};

/// The names of the built-in scenes.
pub fn built_in_scenes() -> impl Iterator<Item = &'static str> {
    crate::scene::built_in_scenes().map(|(name, _)| name)
}

pub mod bench {
    pub use crate::bench::*;
}

pub mod compare {
    pub use crate::compare::runs::run_on as run;
}

pub mod profile {
    pub use crate::profile::copy_bandwidth::{TimedCopies, time_copies};
    pub use crate::profile::pass_times::PassTimes;
    pub use crate::profile::touched_fields::{Fields, touched_fields};
    pub use crate::profile::traffic::bytes_moved;
}

#[cfg(feature = "cli")]
pub mod render {
    pub use crate::render::{
        Camera, Coloring, FrameSettings, Image, Layer, Picked, RenderOptions, Renderer, WorldStats,
        shaders,
    };

    /// The camera that a scene asks for, fitted to the world's bodies.
    pub fn camera_of(
        scene: &crate::Scene,
        world: &mut crate::World,
        aspect: f32,
    ) -> crate::Result<Camera> {
        crate::render::fit_camera(world, scene.camera(), aspect, None)
    }
}

pub fn world_on(context: &device::Context, settings: Settings) -> Result<World> {
    World::on_device(settings, context.clone())
}

pub fn engine_of(world: &mut World) -> &mut dyn engine::Engine {
    world.engine()
}

/// The job that the next step would be, once all edits have been applied.
pub fn next_step(world: &mut World) -> Result<job::Job> {
    world.next_step()
}

/// A copy of these buffers.
pub fn download(world: &mut World, buffers: &[buffers::Buffer]) -> Result<buffers::Memory> {
    world.download(buffers)
}

/// Replaces the persistent buffers, as restoring a snapshot does, but checks nothing.
pub fn overwrite(world: &mut World, memory: buffers::Memory) -> Result<()> {
    world.overwrite(memory)
}

/// Settings under which the pair list is rebuilt in every step.
pub fn never_keeping_pairs(settings: Settings) -> Settings {
    Settings { cache_pairs: false, ..settings }
}
