//! The sea's surface and motion, as a sum of linear waves.
//!
//! The CPU backend and `World::water_height` share this twin of `shaders/water/waves.wgsl`, which
//! has the equations. Each sample is averaged over a patch with the covariance `footprint`
//! (xx, xz, zz), which is zero for a point.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec4, vec4};

use super::vectors::sin_cos4;
use crate::pipeline::records::Wave;

#[derive(Default)]
pub struct Surface {
    /// Above the mean level.
    pub height: f32,
    /// The height's gradient along x and z.
    pub slope: Vec2,
    /// The height's rate of change, in m/s.
    pub height_rate: f32,
}

pub struct Flow {
    pub velocity: Vec3,
    pub acceleration: Vec3,
    /// The derivatives of those two by y.
    pub velocity_shear: Vec3,
    pub acceleration_shear: Vec3,
    /// The mean wavenumber, weighted by each wave's kinetic energy here.
    pub wavenumber: f32,
}

/// Four waves at one place, one in each lane.
struct FourWaves {
    waves: [Wave; 4],
    /// The wave vector's x and z.
    k: [Vec4; 2],
    /// The amplitude a, averaged over the footprint, and a sin θ and a cos θ.
    amplitude: Vec4,
    sin: Vec4,
    cos: Vec4,
}

impl FourWaves {
    /// A last group of fewer than four repeats its first wave, with no amplitude.
    #[inline(always)]
    fn new(group: &[Wave], position: Vec2, footprint: Vec3) -> Self {
        let waves = [0, 1, 2, 3].map(|i| *group.get(i).unwrap_or(&Wave { amplitude: 0.0, ..group[0] }));
        let turns_x = lanes(&waves, |wave| wave.turns_per_metre.x);
        let turns_z = lanes(&waves, |wave| wave.turns_per_metre.y);
        let (k_x, k_z) = (2.0 * PI * turns_x, 2.0 * PI * turns_z);
        let attenuation =
            0.5 * footprint.x * k_x * k_x + footprint.y * k_x * k_z + 0.5 * footprint.z * k_z * k_z;
        let amplitude =
            lanes(&waves, |wave| wave.amplitude) * (-attenuation.min(Vec4::splat(40.0))).exp();
        let [sin, cos] =
            sin_cos4(turns_x * position.x + turns_z * position.y + lanes(&waves, |wave| wave.phase));
        Self { waves, k: [k_x, k_z], amplitude, sin: amplitude * sin, cos: amplitude * cos }
    }
}

#[inline(always)]
fn lanes([a, b, c, d]: &[Wave; 4], field: impl Fn(&Wave) -> f32) -> Vec4 {
    vec4(field(a), field(b), field(c), field(d))
}

pub fn sample_surface(position: Vec2, footprint: Vec3, waves: &[Wave]) -> Surface {
    let (mut height, mut height_rate, mut slope) = (Vec4::ZERO, Vec4::ZERO, [Vec4::ZERO; 2]);
    for group in waves.chunks(4) {
        let FourWaves { waves, k, sin, cos, .. } = FourWaves::new(group, position, footprint);
        height += sin;
        height_rate -= lanes(&waves, |wave| wave.frequency) * cos;
        slope = [slope[0] + k[0] * cos, slope[1] + k[1] * cos];
    }
    Surface {
        height: height.element_sum(),
        slope: slope.map(Vec4::element_sum).into(),
        height_rate: height_rate.element_sum(),
    }
}

/// The motion of the water at `depth`, which must not be below the seabed, with the `current` added.
pub fn sample_flow(position: Vec2, depth: f32, footprint: Vec3, waves: &[Wave], current: Vec3) -> Flow {
    let [mut velocity, mut acceleration, mut velocity_shear, mut acceleration_shear] =
        [[Vec4::ZERO; 3]; 4];
    let [mut energy, mut weighted_wavenumber] = [Vec4::ZERO; 2];
    for group in waves.chunks(4) {
        let FourWaves { waves, k, amplitude, sin, cos } = FourWaves::new(group, position, footprint);
        let (wavenumber, omega) = (lanes(&waves, |w| w.wavenumber), lanes(&waves, |w| w.frequency));
        let decay = (-(wavenumber * depth).clamp(Vec4::ZERO, Vec4::splat(40.0))).exp();
        let reflection = lanes(&waves, |wave| wave.seabed_reflection) / decay;
        let rate = lanes(&waves, |wave| wave.orbital_rate);
        let (horizontal, vertical) = (rate * (decay + reflection), rate * (decay - reflection));
        velocity[1] -= cos * vertical;
        acceleration[1] -= omega * (sin * vertical);
        velocity_shear[1] -= wavenumber * (cos * horizontal);
        acceleration_shear[1] -= wavenumber * omega * (sin * horizontal);
        for (axis, k) in [(0, k[0]), (2, k[1])] {
            let direction = k / wavenumber;
            velocity[axis] += direction * (sin * horizontal);
            acceleration[axis] -= omega * direction * (cos * horizontal);
            velocity_shear[axis] += k * (sin * vertical);
            acceleration_shear[axis] -= k * omega * (cos * vertical);
        }
        let speed = amplitude * horizontal;
        weighted_wavenumber += speed * speed * wavenumber;
        energy += speed * speed;
    }
    let total = |lanes: [Vec4; 3]| Vec3::from(lanes.map(Vec4::element_sum));
    Flow {
        velocity: current + total(velocity),
        acceleration: total(acceleration),
        velocity_shear: total(velocity_shear),
        acceleration_shear: total(acceleration_shear),
        wavenumber: weighted_wavenumber.element_sum() / (energy.element_sum() + 1e-30),
    }
}
