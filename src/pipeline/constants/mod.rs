//! Constants that both backends use, by subject. Every shader has all of them, under the same
//! names.

pub mod broadphase;
pub mod ccd;
pub mod effort;
pub mod forces;
pub mod geometry;
pub mod islands;
pub mod links;
pub mod metrics;
pub mod narrowphase;
pub mod packing;
pub mod query;
mod sentinels;
pub mod solver;
pub mod warnings;
pub mod water;

pub use sentinels::{FAR, NONE, PAUSED, RUNAWAY_SPEED};

/// The WGSL declarations of all constants.
pub fn wgsl() -> String {
    [
        broadphase::wgsl(),
        ccd::wgsl(),
        effort::wgsl(),
        forces::wgsl(),
        geometry::wgsl(),
        islands::wgsl(),
        links::wgsl(),
        metrics::wgsl(),
        narrowphase::wgsl(),
        packing::wgsl(),
        query::wgsl(),
        sentinels::wgsl(),
        solver::wgsl(),
        warnings::wgsl(),
        water::wgsl(),
    ]
    .concat()
}
