//! The water's surface and motion: a uniform current plus a sum of linear deep-water waves.
//!
//! The CPU backend and `World::water_height` share this twin of `shaders/forces/waves.wgsl`, which
//! has the equations.

use std::f32::consts::PI;

use glam::{Vec2, Vec2Swizzles, Vec3, vec3};

use super::vectors::sin_cos;
use crate::pipeline::records::Params;

/// The state of the water at one place.
#[derive(Default)]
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
    let mut water = WaterSample { velocity: params.current, ..WaterSample::default() };
    let g = params.gravity.length();
    for wave in &params.waves[..params.wave_count as usize] {
        let k = 2.0 * PI * wave.turns_per_metre;
        let wavenumber = k.length();
        let omega = (g * wavenumber).sqrt();
        let attenuation = footprint.dot(k.xxy() * k.xyy() * vec3(0.5, 1.0, 0.5));
        // a (sin θ, cos θ), and the same for the orbital speed at this depth.
        let phasor = wave.amplitude
            * (-attenuation.min(40.0)).exp()
            * sin_cos(wave.turns_per_metre.dot(position) + wave.phase);
        let orbital = phasor * (omega * (-(wavenumber * depth).clamp(0.0, 40.0)).exp());
        let direction = vec3(k.x, 0.0, k.y) / wavenumber;
        water.height += phasor.x;
        water.slope += k * phasor.y;
        water.height_rate -= omega * phasor.y;
        water.velocity += direction * orbital.x - Vec3::Y * orbital.y;
        water.acceleration -= omega * (direction * orbital.y + Vec3::Y * orbital.x);
    }
    water
}
