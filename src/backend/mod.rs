//! The two backends that run the pipeline, and the interface through which a world drives either.
//!
//! `gpu` and `cpu` do not know each other. Only `select` names both.

pub mod cpu;
pub mod engine;
pub mod gpu;
pub mod idle;
pub mod job;
mod select;

pub use select::Backend;
