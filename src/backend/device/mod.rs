//! The wgpu device: finding an adapter, assembling shaders, and compiling kernels. The GPU backend
//! and the renderer both build on it.

mod adapters;
mod context;
mod download;
mod shaders;
mod tables;

pub use adapters::{
    adapters, adapters_of, choose, first_to_open, hardware_adapters, instance, open, open_device,
};
pub use context::{Context, Kernel, KernelName, POLL_PANIC};
pub use download::Download;
pub use shaders::{KernelStyle, SERIAL_WORKGROUP, Shaders, in_rows};
pub use tables::TableTextures;
#[cfg(feature = "internals")]
pub use {
    adapters::limits_for,
    context::{FUSED_STORAGE_BUFFERS, FUSED_WORKGROUP_BYTES},
};
