//! The narrowphase, which turns each pair of colliders into a contact manifold.
//!
//! Start at `update_manifolds`, which recycles a pair's manifold or else picks the routine for its
//! shapes. `cast_speculative_contacts` and `remove_ghost_contacts` are passes of their own.

mod box_box;
mod box_round;
pub mod cast_speculative_contacts;
mod clip;
mod contact;
mod convex;
mod faces;
pub mod inspect;
mod large_round;
mod manifold;
mod mesh;
mod recycle;
mod reduce;
pub mod remove_ghost_contacts;
mod round_round;
mod spinning_points;
mod update_manifolds;

pub use update_manifolds::run;
