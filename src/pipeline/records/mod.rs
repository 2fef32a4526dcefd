//! The `#[repr(C)]` records in the buffers. Their WGSL structs are generated from these
//! definitions.
//!
//! WGSL aligns a `vec3f` to 16 bytes, so every `Vec3` here is followed by a scalar or by padding.

mod bodies;
mod broadphase;
mod control;
mod events;
mod forces;
mod links;
mod measures;
mod motion;
mod narrowphase;
mod queries;
mod solver;
mod water;
mod worlds;

pub use bodies::*;
pub use broadphase::*;
pub use control::*;
pub use events::*;
pub use forces::*;
pub use links::*;
pub use measures::*;
pub use motion::*;
pub use narrowphase::*;
pub use queries::*;
pub use solver::*;
pub use water::*;
pub use worlds::*;

use super::layout::Layout;

/// The layout of every record.
pub fn layouts() -> impl Iterator<Item = &'static Layout> {
    [
        bodies::LAYOUTS,
        broadphase::LAYOUTS,
        control::LAYOUTS,
        events::LAYOUTS,
        forces::LAYOUTS,
        links::LAYOUTS,
        measures::LAYOUTS,
        motion::LAYOUTS,
        narrowphase::LAYOUTS,
        queries::LAYOUTS,
        solver::LAYOUTS,
        water::LAYOUTS,
        worlds::LAYOUTS,
    ]
    .into_iter()
    .flatten()
}
