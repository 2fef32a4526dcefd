//! The CPU twins of the solver's passes: soft contacts, solved in substeps by Jacobi iterations
//! with mass splitting. `docs/solver.md` explains the method.

pub mod build_adjacency;
pub mod choose_effort;
mod contact_demand;
mod contact_masses;
mod contact_rows;
pub mod effort;
pub mod finalize_bodies;
pub mod find_poor_results;
pub mod gather_impulses;
mod gyroscopic;
pub mod inertia;
pub mod integrate_positions;
pub mod mass_splitting;
mod moving_supports;
pub mod prepare_bodies;
pub mod prepare_contacts;
pub mod prepare_restitution;
pub mod solve_contacts;
pub mod solve_islands;
pub mod solve_restitution;
pub mod store_impulses;
pub mod warm_start;
