use glam::{Quat, Vec3A};

use crate::pipeline::math::{largest_axis, quat_from_small_angles, rotate_simd};
use crate::pipeline::records::Body;

#[inline]
pub fn swing_of(body: &Body, start: Quat, now: Quat) -> Quat {
    let axis = rotate_simd(body.principal_axes, largest_axis(body.inverse_moments).into());
    let (before, after) = (rotate_simd(start, axis), rotate_simd(now, axis));
    Quat::from_vec4(before.cross(after).extend((1.0 + before.dot(after)).max(1e-6)).normalize())
}

#[inline]
pub fn precess(spin: Vec3A, axes: Quat, inverse_moments: Vec3A, h: f32) -> Vec3A {
    let inverse = inverse_moments / inverse_moments.max_element();
    let before = rotate_simd(axes.conjugate(), spin);
    let momentum = before / inverse;
    let midway = inverse * rotate_simd(quat_from_small_angles(-0.5 * h * before), momentum);
    let turned = rotate_simd(quat_from_small_angles(-h * midway), momentum);
    let after = inverse * turned;
    let energy_kept = before.dot(momentum) / after.dot(turned).max(1e-30);
    spin + rotate_simd(axes, after * energy_kept.min(1.0).sqrt() - before)
}
