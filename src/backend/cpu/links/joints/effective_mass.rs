//! A joint's inverse effective mass K = J M⁻¹ Jᵀ, and the elimination of its locked axes. The twin
//! of `shaders/links/joints/effective_mass.wgsl`, which says what the result holds.

use glam::{Mat3A, Quat, Vec2, Vec3};

use super::axes::{Vec6, matrix_of, vec6};
use super::jacobian::Anchors;
use crate::backend::cpu::links::soft_constraint::{angular_jacobian, split_inverse_inertia};
use crate::backend::cpu::simd::motion::{inverse_inertia_of, inverse_masses_of};
use crate::backend::cpu::simd::{Lanes, Mat3W, QuatW, Vec3W};
use crate::pipeline::math::inverse_mass_of;
use crate::pipeline::records::{JointConstraint, LinkConstraint, SolverBody};

/// A symmetric 6 × 6 matrix, by columns.
pub type Symmetric6 = [Vec6; 6];

/// The K of all six axes.
pub fn joint_k(
    constraint: &JointConstraint,
    [a, b]: [&SolverBody; 2],
    split_factors: Vec2,
) -> Symmetric6 {
    let k_a = body_k(constraint, constraint.arm_a, constraint.gyro_rotation_a, a, split_factors.x);
    let k_b = body_k(constraint, constraint.arm_b, constraint.gyro_rotation_b, b, split_factors.y);
    let [linear, mixed, angular] = [k_a[0] + k_b[0], k_a[1] + k_b[1], k_a[2] + k_b[2]];
    let mixed_rows = mixed.transpose();
    [
        vec6(linear.x_axis, mixed_rows.x_axis),
        vec6(linear.y_axis, mixed_rows.y_axis),
        vec6(linear.z_axis, mixed_rows.z_axis),
        vec6(mixed.x_axis, angular.x_axis),
        vec6(mixed.y_axis, angular.y_axis),
        vec6(mixed.z_axis, angular.z_axis),
    ]
}

/// One body's term of K, as its linear, mixed and angular blocks.
#[inline]
fn body_k(
    constraint: &JointConstraint,
    arm: Vec3,
    gyro_rotation: Quat,
    body: &SolverBody,
    split_factor: f32,
) -> [Mat3A; 3] {
    let inverse_gyro = Mat3A::from_quat(gyro_rotation.conjugate());
    let linear_axes = matrix_of(&constraint.linear_axes);
    // The body's angular Jacobian, for the linear rows and for the angular rows.
    let levers = inverse_gyro * angular_jacobian(arm, &linear_axes);
    let angular_axes = inverse_gyro * matrix_of(&constraint.angular_axes);
    let inverse_inertia = split_inverse_inertia(body, split_factor);
    let mass_term = linear_axes.transpose() * (inverse_mass_of(body) * split_factor) * linear_axes;
    let angular_response = inverse_inertia * angular_axes;
    [
        mass_term + levers.transpose() * (inverse_inertia * levers),
        levers.transpose() * angular_response,
        angular_axes.transpose() * angular_response,
    ]
}

/// The 3 × 3 K of each point constraint of a batch, in world axes.
#[inline(always)]
pub fn point_k(
    anchors: &Anchors,
    [a, b]: [Lanes<&SolverBody>; 2],
    links: Lanes<&LinkConstraint>,
) -> Mat3W {
    #[inline(always)]
    fn body_k(arm: Vec3W, gyro_rotation: QuatW, body: Lanes<&SolverBody>) -> Mat3W {
        let inverse_gyro = Mat3W::from_quat(gyro_rotation.conjugate());
        let arm = inverse_gyro * arm;
        let levers = Mat3W::from_cols(
            arm.cross(inverse_gyro.x_axis),
            arm.cross(inverse_gyro.y_axis),
            arm.cross(inverse_gyro.z_axis),
        );
        inverse_masses_of(body) + levers.transpose() * (inverse_inertia_of(body) * levers)
    }
    body_k(anchors.arm_a, anchors.gyro_rotation_a, a) * links.float(|link| link.split_factors.x)
        + body_k(anchors.arm_b, anchors.gyro_rotation_b, b)
            * links.float(|link| link.split_factors.y)
}

/// Applies the sweep operator to axis `n`. Let p be its diagonal entry, and c its column with −1 in
/// place of p. The result is K with that row and column zeroed, minus c cᵀ / p.
#[inline]
pub fn eliminate_axis(k: &mut Symmetric6, n: usize) {
    let inverse_p = 1.0 / k[n][n];
    let (mut c, mut kept) = (k[n], [true; 6]);
    for i in 0..6 {
        (c[i], kept[i]) = if i == n { (-1.0, false) } else { (c[i], true) };
    }
    for j in 0..6 {
        for i in 0..6 {
            k[j][i] = if kept[i] & kept[j] { k[j][i] } else { 0.0 } - c[i] * (c[j] * inverse_p);
        }
    }
}
