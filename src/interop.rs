//! Runs worlds on your own wgpu device, so that you can draw them without copying their poses.
//!
//! This module follows wgpu's version: when Flotsam moves to a newer wgpu, so do the types here.

pub use wgpu;

use crate::backend::device::Context;
use crate::backend::engine::BufferLocation;
use crate::pipeline::buffers::Buffer;
use crate::{BodyHandle, Result, Settings, World};

/// A wgpu device of yours that worlds can run on. They share the shaders compiled for it.
#[derive(Clone)]
pub struct SharedDevice(pub(crate) Context);

impl SharedDevice {
    /// Wraps a device and its queue. The device needs no optional features, and wgpu's default
    /// limits are enough. Larger buffer limits allow larger worlds. With 16 storage buffers in a
    /// stage and 32 KiB of workgroup storage, [small islands can be fused](Settings::fuse_islands).
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self(Context::new(device, queue))
    }

    /// Creates an empty world on this device.
    pub fn world(&self, settings: Settings) -> Result<World> {
        World::on_device(settings, self.0.clone())
    }
}

/// Queues a pass that writes every body's pose, as [`World::poses`] would give it, and returns the
/// storage buffer that the pass writes. Returns `None` on the CPU backend.
///
/// This call does not wait, unless a joint has just been added or an overlap requested, and the
/// device has yet to answer the read that it needs.
///
/// Work that you submit to the same queue afterwards sees the poses. The buffer is replaced when
/// the world grows, so compare it with the one that you have bound. At each body's [`pose_index`]
/// it holds:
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

/// A body's index in the [`pose_buffer`]. It stays the same until the body is removed.
pub fn pose_index(body: BodyHandle) -> u32 {
    body.slot()
}
