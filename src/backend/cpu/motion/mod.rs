//! The twins of the passes that move bodies along prescribed curves.

pub mod begin_motion;
mod curve;
pub mod follow_motion;
