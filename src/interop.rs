//! Running on your own wgpu device, and drawing from it with no copy.
//!
//! This module follows wgpu's version: when Flotsam moves to a newer wgpu, so do the types here.

pub use wgpu;

use crate::backend::gpu::Context;
use crate::pipeline::buffers::Buffer;
use crate::world::BufferLocation;
use crate::{BodyHandle, Result, Settings, World};

/// A device that worlds run on. They share the shaders that have been compiled for it.
#[derive(Clone)]
pub struct SharedDevice(pub(crate) Context);

impl SharedDevice {
    /// The device needs no features and wgpu's default limits. Larger buffer limits allow larger
    /// worlds.
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self(Context::new(device, queue))
    }

    /// An empty world on this device.
    pub fn world(&self, settings: Settings) -> Result<World> {
        World::on_device(settings, self.0.clone())
    }
}

/// Queues the poses of [`World::poses`] for all bodies, and returns the storage buffer that they are
/// written to, or `None` on the CPU backend. It does not wait.
///
/// Work that you submit to the same queue afterwards sees them. The buffer is replaced when the world
/// grows, so compare it with the one that you have bound. It holds, at each body's [`pose_index`]:
///
/// ```wgsl
/// struct Pose { position: vec3f, rotation: vec4f }
/// ```
pub fn pose_buffer(world: &mut World, blend: f32) -> Result<Option<wgpu::Buffer>> {
    Ok(match world.render_view(Some(blend))?.location {
        BufferLocation::Device(gpu) => Some(gpu.buffer(Buffer::Poses)),
        BufferLocation::Host(_) => None,
    })
}

/// A body's place in the [`pose_buffer`], which it keeps until it is removed.
pub fn pose_index(body: BodyHandle) -> u32 {
    body.slot()
}
