//! The narrowphase, which turns each pair of colliders into a contact manifold.

mod box_box;
mod box_round;
mod clip;
mod contact;
mod convex;
mod faces;
mod manifold;
mod mesh;
mod recycle;
mod reduce;
pub mod remove_ghost_contacts;
mod round_round;
mod update_manifolds;

pub use update_manifolds::run;
