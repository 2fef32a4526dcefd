//! Rotation of a body whose principal moments of inertia differ, such as a rod or a top.
//!
//! The CPU twin of `shaders/solver/gyroscopic.wgsl`, which has the equations.

use glam::{Quat, Vec3A};

use crate::pipeline::math::{largest_axis, quat_from_small_angles, rotate_simd};
use crate::pipeline::records::Body;

/// The principal axis whose moment differs most from the other two, in the body's frame.
#[inline]
pub fn figure_axis(body: &Body) -> Vec3A {
    let ratios = body.inverse_moments / body.inverse_moments.max_element();
    let is_oblate = median(ratios.into()).powi(2) > 1.001 * ratios.min_element();
    rotate_simd(body.principal_axes, largest_axis(if is_oblate { -ratios } else { ratios }).into())
}

/// Updates `BodyDelta::gyro_rotation`, which takes the figure axis from `start_axis` to `axis`. It
/// twists about that axis so as to leave `support` where it is.
#[inline]
pub fn follow_figure_axis(
    gyro_rotation: Quat,
    start_axis: Vec3A,
    axis: Vec3A,
    support: Vec3A,
) -> Quat {
    let before = rotate_simd(gyro_rotation, start_axis);
    let (swing, middle) = (before.cross(axis), 0.5 * (before + axis));
    let cosine = middle.dot(support);
    let twist = swing.dot(support) * cosine / (1.001 - cosine * cosine);
    let change = (swing + middle * twist).extend((1.0 + before.dot(axis)).max(1e-6));
    (Quat::from_vec4(change.normalize()) * gyro_rotation).normalize()
}

/// Applies gyroscopic torque to an angular velocity for the substep `h`, without adding energy.
/// `axes` rotates the body's principal axes into the world's.
#[inline]
pub fn precess(angular_velocity: Vec3A, axes: Quat, inverse_moments: Vec3A, h: f32) -> Vec3A {
    let inverse_ratios = inverse_moments / inverse_moments.max_element();
    let omega = rotate_simd(axes.conjugate(), angular_velocity);
    let momentum = omega / inverse_ratios;
    let rates = (inverse_ratios - median(inverse_ratios)) * -h;
    let mid_momentum = rotate_simd(quat_from_small_angles(0.5 * rates * momentum), momentum);
    let new_momentum = rotate_simd(quat_from_small_angles(rates * mid_momentum), momentum);
    let new_omega = inverse_ratios * new_momentum;
    let energy_ratio = omega.dot(momentum) / new_omega.dot(new_momentum).max(1e-30);
    angular_velocity + rotate_simd(axes, new_omega * energy_ratio.min(1.0).sqrt() - omega)
}

#[inline]
fn median(v: Vec3A) -> f32 {
    v.x.min(v.y).max(v.x.max(v.y).min(v.z))
}
