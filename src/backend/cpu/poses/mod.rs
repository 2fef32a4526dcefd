//! Poses to draw between steps.

pub mod interpolate_poses;
