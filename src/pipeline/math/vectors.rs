//! What `common/math.wgsl` has and glam lacks.

use std::f32::consts::PI;

use glam::{BVec4A, Mat3, Mat3A, Quat, Vec2, Vec3, Vec3A, Vec4, vec2, vec3, vec3a};

use crate::pipeline::constants::FAR;

pub const FAR4: Vec4 = Vec4::splat(FAR);

/// Unlike glam's, this leaves `v` exactly as it is when `q` has no axis.
#[inline]
pub fn rotate(q: Quat, v: Vec3) -> Vec3 {
    rotate_simd(q, v.into()).into()
}

#[inline]
pub fn rotate_simd(q: Quat, v: Vec3A) -> Vec3A {
    let axis = Vec3A::from_vec4(q.into());
    let t = (axis + axis).cross(v);
    v + q.w * t + axis.cross(t)
}

#[inline]
pub fn quat_from_small_angles(angles: impl Into<Vec3A>) -> Quat {
    let angles = angles.into();
    let xx = (0.25 * angles.length_squared()).min(4.0);
    Quat::from_vec4((angles * (0.5 + xx * (1.0 / 6.0 + xx * (1.0 / 15.0)))).extend(1.0).normalize())
}

/// The off-diagonal entries are yz, zx and xy.
#[inline]
pub fn symmetric(diagonal: Vec3, off: Vec3) -> Mat3A {
    Mat3A::from_cols(
        vec3a(diagonal.x, off.z, off.y),
        vec3a(off.z, diagonal.y, off.x),
        vec3a(off.y, off.x, diagonal.z),
    )
}

pub fn off_diagonal_of(m: &Mat3A) -> Vec3 {
    Vec3::new(m.y_axis.z, m.z_axis.x, m.x_axis.y)
}

/// The unit axis of the largest part; of equal parts, the first.
pub fn largest_axis(v: Vec3) -> Vec3 {
    Vec3::AXES[v.max_position()]
}

/// Like `signum`, but −0 counts as positive.
pub fn sign_nonzero(x: f32) -> f32 {
    if x < 0.0 { -1.0 } else { 1.0 }
}

pub fn signs_nonzero(v: Vec3) -> Vec3 {
    v.map(sign_nonzero)
}

pub fn saturate(x: f32) -> f32 {
    x.clamp(0.0, 1.0)
}

/// `v` in the lanes of `mask`, and zero in the others.
#[inline]
pub fn masked(mask: BVec4A, v: Vec4) -> Vec4 {
    Vec4::select(mask, v, Vec4::ZERO)
}

/// The dot product of `direction` with four points, whose x, y and z are each in a vector.
pub fn project([x, y, z]: [Vec4; 3], direction: impl Into<Vec3A>) -> Vec4 {
    let direction = direction.into();
    x * direction.x + y * direction.y + z * direction.z
}

pub fn sin_cos(turns: f32) -> Vec2 {
    let x = PI * (turns - (turns + 0.5).floor());
    let series = |terms: [f32; 6]| terms.iter().rfold(0.0, |sum, term| 1.0 / term + x * x * sum);
    let s = x * series([1.0, -6.0, 120.0, -5040.0, 362_880.0, -39_916_800.0]);
    let c = series([1.0, -2.0, 24.0, -720.0, 40_320.0, -3_628_800.0]);
    vec2(2.0 * s * c, 1.0 - 2.0 * s * s)
}

pub fn quat_from_angles(angles: Vec3) -> Quat {
    let angle = angles.length().max(1e-12);
    let half = sin_cos(angle / (4.0 * PI));
    Quat::from_vec4((angles * (half.x / angle)).extend(half.y))
}

/// The first of the items with the highest score.
pub fn first_best<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    let scored = items.into_iter().map(|item| (score(&item), item));
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, item)| item)
}

pub fn angles_from_quat(q: Quat) -> Vec3 {
    let halve = |t: Vec3| t / (1.0 + (1.0 + t.length_squared()).sqrt());
    let t = halve(halve(q.xyz() * sign_nonzero(q.w) / (1.0 + q.w.abs())));
    let tt = t.length_squared();
    16.0 * t * (1.0 - tt * (1.0 / 3.0 - tt * (0.2 - tt / 7.0)))
}

pub fn any_perpendicular(normal: Vec3) -> Vec3 {
    let lean = vec3(0.8, 0.36, 0.48);
    let toward = if lean.dot(normal).abs() > 0.9 { vec3(-0.6, 0.48, 0.64) } else { lean };
    toward.reject_from_normalized(normal).normalize()
}

pub fn outer(a: Vec3, b: Vec3) -> Mat3 {
    Mat3::from_cols(a * b.x, a * b.y, a * b.z)
}
