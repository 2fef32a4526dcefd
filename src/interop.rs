//! Running on your own wgpu device.
//!
//! This module follows wgpu's version: when Flotsam moves to a newer wgpu, so do the types here.

pub use wgpu;

use crate::gpu::Context;
use crate::{Result, Settings, World};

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
