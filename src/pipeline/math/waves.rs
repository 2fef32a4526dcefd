//! The water's surface and motion: a uniform current plus a sum of linear deep-water waves.
//!
//! The CPU backend and `World::water_height` share this twin of `shaders/forces/waves.wgsl`, which
//! has the equations.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec4, vec4};

use super::vectors::sin_cos4;
use crate::pipeline::records::{Params, Wave};

/// The state of the water at one place.
pub struct WaterSample {
    /// The surface's height above the mean level.
    pub height: f32,
    /// The height's gradient along x and z.
    pub slope: Vec2,
    /// The height's rate of change, in m/s.
    pub height_rate: f32,
    pub velocity: Vec3,
    pub acceleration: Vec3,
}

/// Samples the surface at the horizontal `position`, and the water's motion at `depth` below the
/// mean level. The result is averaged over a patch with the covariance `footprint` (xx, xz, zz),
/// which is zero for a point.
pub fn sample_water(position: Vec2, depth: f32, footprint: Vec3, params: &Params) -> WaterSample {
    let g = params.gravity.length();
    // Each component of these vectors sums every fourth wave.
    let [mut height, mut height_rate] = [Vec4::ZERO; 2];
    let mut slope = [Vec4::ZERO; 2];
    let [mut velocity, mut acceleration] = [[Vec4::ZERO; 3]; 2];
    for waves in params.waves[..params.wave_count as usize].chunks(4) {
        // A last group of fewer than four repeats its first wave, with no amplitude.
        let wave = |i: usize| waves.get(i).copied().unwrap_or(Wave { amplitude: 0.0, ..waves[0] });
        let [a, b, c, d] = [wave(0), wave(1), wave(2), wave(3)];
        let field = |of: fn(&Wave) -> f32| vec4(of(&a), of(&b), of(&c), of(&d));
        let (turns_x, turns_z) = (field(|w| w.turns_per_metre.x), field(|w| w.turns_per_metre.y));
        let (k_x, k_z) = (2.0 * PI * turns_x, 2.0 * PI * turns_z);
        let wavenumber = (k_x * k_x + k_z * k_z).sqrt();
        let omega = (g * wavenumber).sqrt();
        let attenuation =
            0.5 * footprint.x * k_x * k_x + footprint.y * k_x * k_z + 0.5 * footprint.z * k_z * k_z;
        // a (sin θ, cos θ), and the same for the orbital speed at this depth.
        let amplitude = field(|w| w.amplitude) * (-attenuation.min(Vec4::splat(40.0))).exp();
        let [sin, cos] = sin_cos4(turns_x * position.x + turns_z * position.y + field(|w| w.phase));
        let (sin, cos) = (amplitude * sin, amplitude * cos);
        let speed = omega * (-(wavenumber * depth).clamp(Vec4::ZERO, Vec4::splat(40.0))).exp();
        let (orbital_sin, orbital_cos) = (sin * speed, cos * speed);
        height += sin;
        height_rate -= omega * cos;
        velocity[1] -= orbital_cos;
        acceleration[1] -= omega * orbital_sin;
        for (n, k) in [k_x, k_z].into_iter().enumerate() {
            let direction = k / wavenumber;
            slope[n] += k * cos;
            velocity[2 * n] += direction * orbital_sin;
            acceleration[2 * n] -= omega * direction * orbital_cos;
        }
    }
    WaterSample {
        height: height.element_sum(),
        slope: slope.map(Vec4::element_sum).into(),
        height_rate: height_rate.element_sum(),
        velocity: params.current + Vec3::from(velocity.map(Vec4::element_sum)),
        acceleration: acceleration.map(Vec4::element_sum).into(),
    }
}
