//! Estimates the damping by the waves that a floating body makes, per unit of the water's density.
//!
//! The CPU twin of `shaders/water/radiation.wgsl`, which has the equations.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::added_mass::WetShape;
use crate::pipeline::math::{saturate, sign_nonzero};

impl WetShape {
    /// The damping in heave, for the mass that heaves, with its added mass.
    pub fn heave_damping(&self, mass: f32, gravity: f32) -> f32 {
        let k = self.area / mass;
        let fill = saturate(self.area / self.sides.element_product());
        let ratio = fill * k * k * self.area / (28.0 + 7.5 * k * self.sides.y);
        2.0 * ratio * mass * (gravity * k).sqrt()
    }

    /// The damping about a horizontal `axis`, for the inertia about it, with its added inertia.
    pub fn roll_damping(&self, axis: Vec3, inertia: f32, gravity: f32) -> f32 {
        let moment_along = |d: Vec3| self.area_inertia.dot(d.xxz() * d.xzz() * vec3(1.0, 2.0, 1.0));
        let righting = (moment_along(Vec3::Y.cross(axis)) + self.volume * self.centroid.y).max(0.0);
        let (area, k) = (self.area.max(1e-20), (righting / inertia).min(1e4));
        let hull_length = (12.0 * moment_along(axis).max(0.0) / area).sqrt();
        let compact = k * k * (k * k * righting);
        let ratio = compact / (18.0 + 3.4 * k * hull_length + 5.0 * compact)
            * (1.0 + 1.5 * self.roundness)
            * (-(1.75 * k * self.volume / area).min(40.0)).exp();
        2.0 * ratio * inertia * (gravity * k).sqrt()
    }

    /// One of the two horizontal axes about which the body rolls and pitches.
    pub fn roll_axis(&self, inverse_inertia: Mat3) -> Vec3 {
        let horizontal = |m: Mat3| vec3(m.x_axis.x, m.x_axis.z, m.z_axis.z);
        let sum = anisotropy(horizontal(self.covariance))
            + anisotropy(self.area_inertia) * saturate(self.area * self.thickness / self.volume)
            + anisotropy(horizontal(inverse_inertia));
        let half = sum * sign_nonzero(sum.x) + vec2(sum.length() + 1e-6, 0.0);
        vec3(half.x, 0.0, half.y).normalize()
    }
}

/// (xx − zz, 2 xz), relative to the tensor's size.
fn anisotropy(m: Vec3) -> Vec2 {
    vec2(m.x - m.z, 2.0 * m.y) / m.abs().element_sum().max(1e-30)
}
