pub mod integrate_velocities;
mod displacement;
mod hydrodynamics;
pub mod align_to_attractor;
pub mod buoyancy;
pub mod waves;
