//! Mass splitting: each constraint sees only a share of a body's mass, so that all of them can push
//! on it in one Jacobi iteration without overshooting.
//!
//! The CPU twin of `shaders/solver/mass_splitting.wgsl`, which has the equations.

use crate::pipeline::constants::geometry::MESH_BATCH_SIZE;
use crate::pipeline::constants::solver::FULL_SHARE;

/// A constraint's share of a body of this `mass`, in fixed point from 1 to `FULL_SHARE`. It
/// approximates min(mass, other_mass) / mass. A collider on a mesh has `parts` manifolds, whose
/// batches divide one share between them.
#[inline]
pub fn mass_share(mass: f32, other_mass: f32, parts: usize) -> u32 {
    // A float's bits are nearly its logarithm, with the exponent from bit 23 up.
    let log_ratio = mass.to_bits() - mass.min(other_mass).to_bits();
    let ratio = f32::from_bits(1.0_f32.to_bits() - log_ratio.min(20 << 23));
    ((ratio * FULL_SHARE as f32) as u32 >> (parts as u32 / MESH_BATCH_SIZE).max(1).ilog2()).max(1)
}
