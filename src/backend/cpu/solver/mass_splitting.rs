use crate::pipeline::constants::geometry::MESH_BATCH_SIZE;
use crate::pipeline::constants::solver::FULL_SHARE;

pub fn mass_share(mass: f32, other_mass: f32, parts: usize) -> u32 {
    let below = mass.to_bits() - mass.min(other_mass).to_bits();
    let ratio = f32::from_bits(1.0_f32.to_bits() - below.min(20 << 23));
    ((ratio * FULL_SHARE as f32) as u32 >> (parts as u32 / MESH_BATCH_SIZE).max(1).ilog2()).max(1)
}
