//! Wide quaternions and 3 × 3 matrices, with the helpers of `shaders/common/math.wgsl`.

use std::f32::consts::PI;
use std::ops::{Add, Mul};

use glam::Quat;

use super::float::{FloatW, LANES, MaskW, Select};
use super::vectors::{Vec3W, Vec4W, vec3w};
use crate::pipeline::math::{COSINE_SERIES, SINE_SERIES};

#[derive(Clone, Copy)]
pub struct QuatW(pub Vec4W);

impl QuatW {
    /// The quaternion of a small rotation vector (axis times angle), such as one substep's.
    #[inline(always)]
    pub fn from_small_angles(angles: Vec3W) -> Self {
        let xx = (0.25 * angles.length_squared()).min(4.0);
        Self((angles * (0.5 + xx * (1.0 / 6.0 + xx * (1.0 / 15.0)))).extend(FloatW::ONE))
            .normalize()
    }

    /// Slower than `from_small_angles`, but accurate for any angle.
    #[inline(always)]
    pub fn from_angles(angles: Vec3W) -> Self {
        let angle = angles.length().max(1e-12);
        let revolutions = angle / (4.0 * PI);
        let x = PI * (revolutions - (revolutions + 0.5).floor());
        let (s, c) = (x * polynomial(SINE_SERIES, x * x), polynomial(COSINE_SERIES, x * x));
        Self((angles * (2.0 * s * c / angle)).extend(1.0 - 2.0 * s * s))
    }

    #[inline(always)]
    pub fn xyz(self) -> Vec3W {
        self.0.truncate()
    }

    #[inline(always)]
    pub fn conjugate(self) -> Self {
        Self((-self.xyz()).extend(self.0.w))
    }

    #[inline(always)]
    pub fn normalize(self) -> Self {
        Self(self.0.normalize())
    }

    #[inline(always)]
    pub fn rotate(self, v: Vec3W) -> Vec3W {
        let axis = self.xyz();
        let t = (axis + axis).cross(v);
        v + self.0.w * t + axis.cross(t)
    }

    #[inline(always)]
    pub fn to_lanes(self) -> [Quat; LANES] {
        bytemuck::cast(self.0.to_lanes())
    }
}

impl Mul for QuatW {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self.xyz(), other.xyz());
        Self((self.0.w * b + other.0.w * a + a.cross(b)).extend(self.0.w * other.0.w - a.dot(b)))
    }
}

impl Select for QuatW {
    #[inline(always)]
    fn select(mask: MaskW, if_true: Self, if_false: Self) -> Self {
        Self(mask.select(if_true.0, if_false.0))
    }
}

#[inline(always)]
fn polynomial([a, b, c, d, e, f]: [f32; 6], x: FloatW) -> FloatW {
    a + x * (b + x * (c + x * (d + x * (e + x * f))))
}

/// The fields are the columns.
#[derive(Clone, Copy)]
pub struct Mat3W {
    pub x_axis: Vec3W,
    pub y_axis: Vec3W,
    pub z_axis: Vec3W,
}

impl Mat3W {
    #[inline(always)]
    pub fn from_cols(x_axis: Vec3W, y_axis: Vec3W, z_axis: Vec3W) -> Self {
        Self { x_axis, y_axis, z_axis }
    }

    #[inline(always)]
    pub fn from_quat(QuatW(Vec4W { x, y, z, w }): QuatW) -> Self {
        let (x2, y2, z2) = (x + x, y + y, z + z);
        Self::from_cols(
            vec3w(1.0 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2),
            vec3w(x * y2 - w * z2, 1.0 - (x * x2 + z * z2), y * z2 + w * x2),
            vec3w(x * z2 + w * y2, y * z2 - w * x2, 1.0 - (x * x2 + y * y2)),
        )
    }

    /// A symmetric matrix from its diagonal and its off-diagonal entries (yz, zx, xy).
    #[inline(always)]
    pub fn symmetric(diagonal: Vec3W, off: Vec3W) -> Self {
        Self::from_cols(
            vec3w(diagonal.x, off.z, off.y),
            vec3w(off.z, diagonal.y, off.x),
            vec3w(off.y, off.x, diagonal.z),
        )
    }

    #[inline(always)]
    pub fn diagonal(self) -> Vec3W {
        vec3w(self.x_axis.x, self.y_axis.y, self.z_axis.z)
    }

    /// The entries (yz, zx, xy) of a symmetric matrix.
    #[inline(always)]
    pub fn off_diagonal(self) -> Vec3W {
        vec3w(self.y_axis.z, self.z_axis.x, self.x_axis.y)
    }

    #[inline(always)]
    pub fn transpose(self) -> Self {
        let Self { x_axis: x, y_axis: y, z_axis: z } = self;
        Self::from_cols(vec3w(x.x, y.x, z.x), vec3w(x.y, y.y, z.y), vec3w(x.z, y.z, z.z))
    }
}

impl Add for Mat3W {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let Self { x_axis: x, y_axis: y, z_axis: z } = other;
        Self::from_cols(self.x_axis + x, self.y_axis + y, self.z_axis + z)
    }
}

impl Mul<FloatW> for Mat3W {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: FloatW) -> Self {
        Self::from_cols(self.x_axis * scale, self.y_axis * scale, self.z_axis * scale)
    }
}

impl Mul<Vec3W> for Mat3W {
    type Output = Vec3W;

    #[inline(always)]
    fn mul(self, v: Vec3W) -> Vec3W {
        self.x_axis * v.x + self.y_axis * v.y + self.z_axis * v.z
    }
}

impl Mul for Mat3W {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::from_cols(self * other.x_axis, self * other.y_axis, self * other.z_axis)
    }
}

impl Select for Mat3W {
    #[inline(always)]
    fn select(mask: MaskW, if_true: Self, if_false: Self) -> Self {
        Self::from_cols(
            mask.select(if_true.x_axis, if_false.x_axis),
            mask.select(if_true.y_axis, if_false.y_axis),
            mask.select(if_true.z_axis, if_false.z_axis),
        )
    }
}
