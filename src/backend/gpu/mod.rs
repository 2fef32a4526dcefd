//! The GPU backend: runs the WGSL passes through wgpu, with several steps in flight.

mod capacity;
mod dispatches;
mod engine;
mod executor;
mod forecast;
mod launch_list;
mod plan;
#[cfg(feature = "internals")]
mod poison;
mod reads;
mod storage;
mod timing;

pub use capacity::Capacity;
pub use engine::Gpu;
#[cfg(feature = "internals")]
pub use {dispatches::launches, storage::buffer_behind};
