//! The geometry of a cylinder along Y, whose cross-section may be an ellipse.
//! `shaders/geometry/cylinder.wgsl` has the equations.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::convex_shape::ConvexShape;
use crate::pipeline::math::sign_nonzero;

impl ConvexShape<'_> {
    /// From a cap's centre to the point of its rim that is furthest along `direction`. Zero for any
    /// other shape.
    #[inline]
    pub fn rim_offset(&self, direction: Vec3) -> Vec3 {
        if !self.is_cylinder() {
            return Vec3::ZERO;
        }
        let radii = self.half.with_y(0.0);
        let scaled = self.axes.transpose_mul_vec3(direction) * radii;
        self.axes * (radii * scaled / scaled.length().max(1e-15))
    }

    /// The vector c for which `rim_offset` moves by c (c · δ) when its direction turns by δ. Zero
    /// for any other shape.
    pub fn rim_curvature(&self, direction: Vec3) -> Vec3 {
        if !self.is_cylinder() {
            return Vec3::ZERO;
        }
        let radii = self.half.xz();
        let extent = (self.axes.transpose_mul_vec3(direction).xz() * radii).length().max(1e-9);
        self.axes.y_axis.cross(direction) * (radii.x * radii.y / (extent * extent.sqrt()))
    }

    /// The outward normal of the side, where it faces `point`.
    pub fn side_normal(&self, point: Vec3) -> Vec3 {
        let gradient = self.axes.transpose_mul_vec3(point - self.center).xz()
            * (self.half.zx() / self.half.xz());
        let radial = if gradient.length() > 1e-9 { gradient } else { Vec2::X };
        self.axes * vec3(radial.x, 0.0, radial.y).normalize()
    }
}

/// Where the line `origin` + t · `d`, in the cylinder's axes, enters it: t, which may be negative,
/// and the normal.
pub fn cylinder_entry(half: Vec3, origin: Vec3, d: Vec3) -> Option<(f32, Vec3)> {
    let slab = (vec2(-half.y, half.y) - origin.y * sign_nonzero(d.y)) / d.y.abs().max(1e-9);
    let (p, v) = (origin.xz() / half.xz(), d.xz() / half.xz());
    let speed_squared = v.length_squared().max(1e-24);
    let t_closest = -p.dot(v) / speed_squared;
    let closest = p + v * t_closest;
    let chord_squared = 1.0 - closest.length_squared();
    let half_chord = (chord_squared.max(0.0) / speed_squared).sqrt();

    let entry = if t_closest - half_chord > slab.x {
        let gradient = (closest - v * half_chord) / half.xz();
        (t_closest - half_chord, vec3(gradient.x, 0.0, gradient.y).normalize())
    } else {
        (slab.x, -sign_nonzero(d.y) * Vec3::Y)
    };
    (chord_squared > 0.0 && entry.0 <= slab.y.min(t_closest + half_chord)).then_some(entry)
}
