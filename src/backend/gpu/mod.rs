//! Runs the WGSL passes through wgpu.

mod adapters;
mod capacity;
mod context;
mod dispatches;
mod engine;
mod plan;
mod shaders;
mod storage;
mod timing;

pub use adapters::{
    NO_ADAPTER, adapters, adapters_of, choose, instance, open, open_device, open_hardware,
};
pub use capacity::Capacity;
pub use context::Context;
pub use engine::Gpu;
pub use shaders::{KernelStyle, Shaders};
