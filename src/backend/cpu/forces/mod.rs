//! The CPU twins of the passes that apply gravity, attractors, water, drag and the user's forces.

pub mod align_to_attractor;
mod attractors_near;
pub mod build_attractor_bvh;
pub mod integrate_velocities;
