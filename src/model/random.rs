//! Reproducible random numbers, and evenly spread directions.

use std::f64::consts::PI;

use glam::{Vec3, vec3};

/// The SplitMix64 generator (Steele, Lea and Flood 2014), which holds its seed.
///
/// It is written here so that no update of a dependency can change what a seed gives.
pub struct Random(pub u64);

impl Random {
    /// The next 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    /// A uniform number in [−1, 1).
    pub fn signed(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 23) as f32 - 1.0
    }

    /// A uniform point in a box about the origin.
    pub fn within(&mut self, half_extents: Vec3) -> Vec3 {
        vec3(self.signed(), self.signed(), self.signed()) * half_extents
    }
}

/// Point `index` of a Fibonacci lattice of `count` points, which covers the unit sphere evenly.
/// Each point is the golden angle further round Y than the last.
pub fn fibonacci_point(index: u32, count: u32) -> Vec3 {
    let y = 1.0 - (2.0 * f64::from(index) + 1.0) / f64::from(count);
    let (sin, cos) = (f64::from(index) * PI * (3.0 - 5.0_f64.sqrt())).sin_cos();
    let ring_radius = (1.0 - y * y).sqrt();
    vec3((ring_radius * cos) as f32, y as f32, (ring_radius * sin) as f32)
}
