//! The CPU reference: a twin of each shader, at the same path and on the same records.
//!
//! A twin must give the same output as its shader, but need not get there the same way. Equations
//! are explained once, in the shaders.

mod broadphase;
mod ccd;
mod common;
mod edits;
mod engine;
mod events;
mod forces;
mod geometry;
mod hierarchy;
mod links;
mod measure;
mod motion;
mod narrowphase;
mod poses;
mod query;
mod simd;
mod sleep;
mod solver;
mod twins;
mod water;

pub use engine::Cpu;
pub use narrowphase::inspect;
pub use twins::run;
