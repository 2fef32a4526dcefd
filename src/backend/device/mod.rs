//! The wgpu device: finding an adapter, assembling shaders, and compiling kernels. The GPU backend
//! and the renderer both build on it.

mod adapters;
mod context;
mod download;
mod shaders;

pub use adapters::{
    NO_ADAPTER, adapters, adapters_of, choose, instance, open, open_device, open_hardware,
};
pub use context::{Context, Kernel, KernelName};
pub use download::Download;
pub use shaders::{KernelStyle, SERIAL_WORKGROUP, Shaders, in_rows};
