//! The CPU twins of the passes that find the forces of water and air.

mod added_mass;
mod basins;
mod body_lists;
pub mod buoyancy;
mod clipped_triangles;
mod displacement;
mod drag;
mod flow_forces;
mod hydrodynamics;
mod immersion;
mod marine;
mod radiation;
pub mod submerge_pieces;
