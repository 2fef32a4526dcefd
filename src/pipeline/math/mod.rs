//! Maths that the host and the CPU twins share.

pub mod collider_pieces;
pub mod joint_gap;
pub mod separation;
mod vectors;
pub mod waves;
pub mod world_bounds;

pub use vectors::*;
