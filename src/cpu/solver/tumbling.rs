use glam::{Quat, Vec3};

use crate::cpu::math::{largest_axis, rotate, turn_by};
use crate::step::records::Body;

pub fn swing_of(body: &Body, start: Quat, now: Quat) -> Quat {
    let axis = rotate(body.principal_axes, largest_axis(body.inverse_moments));
    let (before, after) = (rotate(start, axis), rotate(now, axis));
    Quat::from_vec4(before.cross(after).extend((1.0 + before.dot(after)).max(1e-6)).normalize())
}

pub fn precess(spin: Vec3, axes: Quat, inverse_moments: Vec3, h: f32) -> Vec3 {
    let inverse = inverse_moments / inverse_moments.max_element();
    let before = rotate(axes.conjugate(), spin);
    let momentum = before / inverse;
    let midway = inverse * rotate(turn_by(-0.5 * h * before), momentum);
    let turned = rotate(turn_by(-h * midway), momentum);
    let after = inverse * turned;
    let energy_kept = before.dot(momentum) / after.dot(turned).max(1e-30);
    spin + rotate(axes, after * energy_kept.min(1.0).sqrt() - before)
}
