//! Rotation of a body whose principal moments of inertia differ, such as a rod or a top.
//!
//! The CPU twin of `shaders/solver/gyroscopic.wgsl`, which has the equations.

use glam::{Quat, Vec3A};

use crate::pipeline::math::{largest_axis, quat_from_small_angles, rotate_simd};
use crate::pipeline::records::Body;

/// The shortest rotation that takes the body's figure axis from where it was at
/// `start_rotation` to where it is at `rotation`. It turns the angular velocity that is stored
/// during a step into the true one.
#[inline]
pub fn figure_axis_rotation(body: &Body, start_rotation: Quat, rotation: Quat) -> Quat {
    let moments = body.inverse_moments / body.inverse_moments.max_element();
    let is_oblate = median(moments.into()).powi(2) > 1.001 * moments.min_element();
    let axis = largest_axis(if is_oblate { -moments } else { moments });
    let axis = rotate_simd(body.principal_axes, axis.into());
    let (before, after) = (rotate_simd(start_rotation, axis), rotate_simd(rotation, axis));
    Quat::from_vec4(before.cross(after).extend((1.0 + before.dot(after)).max(1e-6)).normalize())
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
