//! Raycast wheels.

pub mod contact_patch;
pub mod prepare_wheels;
pub mod solve_wheels;
pub mod wheel_raycast;
