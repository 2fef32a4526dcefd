//! The two backends that run the pipeline, and the interface through which a world drives either.
//!
//! `gpu` and `cpu` do not know each other. Only `select` names both.

pub mod cpu;
pub mod device;
pub mod engine;
pub mod gpu;
pub mod idle;
mod info;
pub mod job;
pub mod readback;
mod select;

pub use info::BackendInfo;
pub use select::Backend;
