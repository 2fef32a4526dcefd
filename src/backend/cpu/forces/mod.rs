pub mod align_to_attractor;
pub mod buoyancy;
mod displacement;
mod hydrodynamics;
pub mod integrate_velocities;
