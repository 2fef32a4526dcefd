use glam::{Quat, Vec3A};

use crate::pipeline::math::vectors::{largest_axis, rotate_wide, turn_by};
use crate::pipeline::records::Body;

#[inline]
pub fn swing_of(body: &Body, start: Quat, now: Quat) -> Quat {
    let axis = rotate_wide(body.principal_axes, largest_axis(body.inverse_moments).into());
    let (before, after) = (rotate_wide(start, axis), rotate_wide(now, axis));
    Quat::from_vec4(before.cross(after).extend((1.0 + before.dot(after)).max(1e-6)).normalize())
}

#[inline]
pub fn precess(spin: Vec3A, axes: Quat, inverse_moments: Vec3A, h: f32) -> Vec3A {
    let inverse = inverse_moments / inverse_moments.max_element();
    let before = rotate_wide(axes.conjugate(), spin);
    let momentum = before / inverse;
    let midway = inverse * rotate_wide(turn_by(-0.5 * h * before), momentum);
    let turned = rotate_wide(turn_by(-h * midway), momentum);
    let after = inverse * turned;
    let energy_kept = before.dot(momentum) / after.dot(turned).max(1e-30);
    spin + rotate_wide(axes, after * energy_kept.min(1.0).sqrt() - before)
}
