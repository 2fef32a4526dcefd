//! Soft constraint rows, which joints and wheels share. The twin of
//! `shaders/links/soft_constraint.wgsl`, which has the equations.
//!
//! `k` is a row's inverse effective mass, and `h` is the length of a substep.

use std::ops::{Add, Div, Mul, Sub};

use glam::{Mat3A, Vec2, Vec3, Vec3A, vec2};

use crate::backend::cpu::solver::effort::softness_of;
use crate::pipeline::constants::links::{JOINT_BIAS_RATE, MAX_JOINT_BIAS_SPEED, TAKE_UP_RATE};
use crate::pipeline::constants::solver::PUSH_OUT_RATE;
use crate::pipeline::math::symmetric;
use crate::pipeline::records::{DispatchParams, LinkConstraint, Params, SolverBody};

/// A row's bias (x) and damping (y). A row of zero damping is off.
pub type SoftRow = Vec2;

/// The row of a spring with stiffness `spring.x` and damper `spring.y`.
pub fn spring_row(spring: Vec2, error: f32, target_speed: f32, k: f32, h: f32) -> SoftRow {
    let theta = (spring.x * h * h * k).clamp(0.02, 1.0);
    let total_damper = theta * h * spring.x + spring.y;
    let bias = (spring.x * error - spring.y * target_speed) / total_damper.max(1e-20);
    vec2(bias, h * total_damper)
}

/// The fraction of its position error that a link corrects per second.
#[inline]
pub fn bias_rate(link: &LinkConstraint, params: &Params) -> f32 {
    let takes_up = link.iterations > params.iterations && link.is_nearly_closed != 0;
    if takes_up { TAKE_UP_RATE } else { JOINT_BIAS_RATE }
}

/// The row of a hard limit that is `gap` away. The bodies may close a positive gap in one substep.
pub fn hard_limit_row(gap: f32, k: f32, link: &LinkConstraint, params: &Params) -> SoftRow {
    let bias = if gap > 0.0 {
        gap / params.substep
    } else {
        (bias_rate(link, params) * gap).max(-MAX_JOINT_BIAS_SPEED)
    };
    vec2(bias, 1.0 / (joint_softness(link, params) * k))
}

/// The softness of locks and hard limits, as a multiple of `k`.
#[inline]
pub fn joint_softness(link: &LinkConstraint, params: &Params) -> f32 {
    softness_of(link.iterations, params) * (bias_rate(link, params) / PUSH_OUT_RATE)
}

/// The new accumulated impulse of a row, before clamping. `T` is a float or a wide float.
#[inline(always)]
pub fn solve_row<T>([bias, damping]: [T; 2], impulse: T, velocity: T, k: T) -> T
where
    T: Copy + From<f32> + Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T>,
{
    damping * (impulse * k - velocity - bias) / (T::from(1.0) + damping * k)
}

/// This iteration's Chebyshev momentum and gain. An isolated link converges faster without them.
#[inline]
pub fn chebyshev_coefficients(link: &LinkConstraint, dispatch: &DispatchParams) -> (f32, f32) {
    if link.is_isolated != 0 { (0.0, 1.0) } else { (dispatch.momentum, dispatch.gain) }
}

/// A body's world inverse inertia, as a link sees it under mass splitting.
#[inline]
pub fn split_inverse_inertia(body: &SolverBody, split_factor: f32) -> Mat3A {
    symmetric(body.inverse_inertia_diagonal, body.inverse_inertia_off_diagonal) * split_factor
}

/// The angular part of the Jacobian of three linear rows: its columns are `arm` × each axis.
#[inline]
pub fn angular_jacobian(arm: Vec3, axes: &Mat3A) -> Mat3A {
    let arm = Vec3A::from(arm);
    Mat3A::from_cols(arm.cross(axes.x_axis), arm.cross(axes.y_axis), arm.cross(axes.z_axis))
}
