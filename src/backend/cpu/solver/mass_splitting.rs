use crate::pipeline::constants::{CREW_SIZE, FULL_SHARE};

pub fn share_of(mass: f32, other_mass: f32, parts: usize) -> u32 {
    let below = mass.to_bits() - mass.min(other_mass).to_bits();
    let ratio = f32::from_bits(1.0_f32.to_bits() - below.min(20 << 23));
    ((ratio * FULL_SHARE as f32) as u32 >> (parts as u32 / CREW_SIZE).max(1).ilog2()).max(1)
}
