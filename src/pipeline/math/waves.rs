//! The sea's surface and motion, as a sum of linear waves.
//!
//! The CPU backend and `World::water_height` share this twin of `shaders/water/waves.wgsl`, which
//! has the equations. Each sample is averaged over a patch with the covariance `footprint`
//! (xx, xz, zz), which is zero for a point.

use std::f32::consts::PI;

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4};

use super::vectors::sin_cos4;
use crate::model::limits::{MAX_SUMMED_WAVES, MAX_WAVES};
use crate::pipeline::records::Wave;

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

/// Four waves, one in each lane. The fields are those of `Wave`.
pub struct FourWaves {
    turns_per_metre: [Vec4; 2],
    amplitude: Vec4,
    phase: Vec4,
    wavenumber: Vec4,
    frequency: Vec4,
    seabed_reflection: Vec4,
    orbital_rate: Vec4,
    /// The wave vector's x and z, and the same over its length.
    k: [Vec4; 2],
    direction: [Vec4; 2],
}

impl FourWaves {
    /// A last group of fewer than four repeats its first wave, with no amplitude.
    pub fn group(waves: &[Wave]) -> Vec<Self> {
        let four = |group: &[Wave]| {
            let [a, b, c, d] =
                [0, 1, 2, 3].map(|i| *group.get(i).unwrap_or(&Wave { amplitude: 0.0, ..group[0] }));
            let lanes = |field: fn(Wave) -> f32| vec4(field(a), field(b), field(c), field(d));
            let turns_per_metre =
                [lanes(|wave| wave.turns_per_metre.x), lanes(|wave| wave.turns_per_metre.y)];
            let (k, wavenumber) =
                (turns_per_metre.map(|turns| 2.0 * PI * turns), lanes(|wave| wave.wavenumber));
            Self {
                turns_per_metre,
                amplitude: lanes(|wave| wave.amplitude),
                phase: lanes(|wave| wave.phase),
                wavenumber,
                frequency: lanes(|wave| wave.frequency),
                seabed_reflection: lanes(|wave| wave.seabed_reflection),
                orbital_rate: lanes(|wave| wave.orbital_rate),
                k,
                direction: k.map(|k| k / wavenumber),
            }
        };
        waves.chunks(4).map(four).collect()
    }
}

/// The waves at one horizontal position. The surface and the flow share their sines.
#[derive(Default)]
pub struct LocalWaves<'a> {
    waves: &'a [FourWaves],
    /// The amplitude a, averaged over the footprint, then a sin θ and a cos θ.
    phasors: ArrayVec<[Vec4; 3], { MAX_SUMMED_WAVES / 4 }>,
}

impl<'a> LocalWaves<'a> {
    /// Fills a new value in place, as it is too large to move.
    pub fn sample(&mut self, position: Vec2, footprint: Vec3, waves: &'a [FourWaves]) -> &Self {
        self.waves = waves;
        for &FourWaves {
            turns_per_metre: [turns_x, turns_z],
            k: [k_x, k_z],
            amplitude,
            phase,
            ..
        } in waves
        {
            let attenuation = 0.5 * footprint.x * k_x * k_x
                + footprint.y * k_x * k_z
                + 0.5 * footprint.z * k_z * k_z;
            let amplitude = amplitude * self.decay(attenuation);
            let [sin, cos] = sin_cos4(turns_x * position.x + turns_z * position.y + phase);
            self.phasors.push([amplitude, amplitude * sin, amplitude * cos]);
        }
        self
    }

    /// exp(−x). The standard library takes one lane at a time, which for a spectrum is most of a
    /// step. A few waves keep it, so that results of released scenes keep their last bit.
    #[inline(always)]
    fn decay(&self, x: Vec4) -> Vec4 {
        let exponent = -x.min(Vec4::splat(40.0));
        if 4 * self.waves.len() <= MAX_WAVES {
            exponent.exp()
        } else {
            Vec4::from(wide::f32x4::from(exponent.to_array()).exp().to_array())
        }
    }

    pub fn surface(&self) -> Surface {
        let (mut height, mut height_rate, mut slope) = (Vec4::ZERO, Vec4::ZERO, [Vec4::ZERO; 2]);
        for (waves, &[_, sin, cos]) in self.waves.iter().zip(&self.phasors) {
            height += sin;
            height_rate -= waves.frequency * cos;
            slope = [slope[0] + waves.k[0] * cos, slope[1] + waves.k[1] * cos];
        }
        Surface {
            height: height.element_sum(),
            slope: vec2(slope[0].element_sum(), slope[1].element_sum()),
            height_rate: height_rate.element_sum(),
        }
    }

    /// The motion of the water at `depth`, which must not be below the seabed, with the `current` added.
    pub fn flow(&self, depth: f32, current: Vec3) -> Flow {
        let [mut velocity, mut acceleration, mut velocity_shear, mut acceleration_shear] =
            [[Vec4::ZERO; 3]; 4];
        let [mut energy, mut weighted_wavenumber] = [Vec4::ZERO; 2];
        for (waves, &[amplitude, sin, cos]) in self.waves.iter().zip(&self.phasors) {
            let &FourWaves {
                wavenumber, frequency: omega, orbital_rate: rate, k, direction, ..
            } = waves;
            let decay = self.decay((wavenumber * depth).max(Vec4::ZERO));
            let reflection = waves.seabed_reflection / decay;
            let (horizontal, vertical) = (rate * (decay + reflection), rate * (decay - reflection));
            velocity[1] -= cos * vertical;
            acceleration[1] -= omega * (sin * vertical);
            velocity_shear[1] -= wavenumber * (cos * horizontal);
            acceleration_shear[1] -= wavenumber * omega * (sin * horizontal);
            for n in 0..2 {
                velocity[2 * n] += direction[n] * (sin * horizontal);
                acceleration[2 * n] -= omega * direction[n] * (cos * horizontal);
                velocity_shear[2 * n] += k[n] * (sin * vertical);
                acceleration_shear[2 * n] -= k[n] * (omega * (cos * vertical));
            }
            let speed = amplitude * horizontal;
            weighted_wavenumber += speed * speed * wavenumber;
            energy += speed * speed;
        }
        let total = |[x, y, z]: [Vec4; 3]| vec3(x.element_sum(), y.element_sum(), z.element_sum());
        Flow {
            velocity: current + total(velocity),
            acceleration: total(acceleration),
            velocity_shear: total(velocity_shear),
            acceleration_shear: total(acceleration_shear),
            wavenumber: weighted_wavenumber.element_sum() / (energy.element_sum() + 1e-30),
        }
    }
}

/// The surface at a point.
pub fn surface_at(position: Vec2, waves: &[FourWaves]) -> Surface {
    LocalWaves::default().sample(position, Vec3::ZERO, waves).surface()
}
