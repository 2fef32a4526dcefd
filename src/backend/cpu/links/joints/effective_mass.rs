//! A joint's inverse effective mass K = J M⁻¹ Jᵀ, and the elimination of its locked axes. The twin
//! of `shaders/links/joints/effective_mass.wgsl`, which says what the result holds.

use glam::{Mat3, Quat, Vec2, Vec3};

use super::axes::{Vec6, matrix_of, vec6};
use super::jacobian::Anchors;
use crate::backend::cpu::links::soft_constraint::{angular_jacobian, split_inverse_inertia};
use crate::backend::cpu::simd::{Lanes, Mat3W, QuatW, Vec3W};
use crate::backend::cpu::solver::motion::inverse_inertia_of;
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
    let [linear, mixed, angular] = [0, 1, 2].map(|block| k_a[block] + k_b[block]);
    std::array::from_fn(|n| match n {
        ..3 => vec6(linear.col(n), mixed.row(n)),
        _ => vec6(mixed.col(n - 3), angular.col(n - 3)),
    })
}

/// One body's term of K, as its linear, mixed and angular blocks.
fn body_k(
    constraint: &JointConstraint,
    arm: Vec3,
    gyro_rotation: Quat,
    body: &SolverBody,
    split_factor: f32,
) -> [Mat3; 3] {
    let inverse_gyro = Mat3::from_quat(gyro_rotation.conjugate());
    let linear_axes = Mat3::from(matrix_of(&constraint.linear_axes));
    // The body's angular Jacobian, for the linear rows and for the angular rows.
    let levers = inverse_gyro * angular_jacobian(arm, &linear_axes);
    let angular_axes = inverse_gyro * Mat3::from(matrix_of(&constraint.angular_axes));
    let inverse_inertia = split_inverse_inertia(body, split_factor);
    let mass_term =
        linear_axes.transpose().mul_diagonal_scale(body.inverse_mass * split_factor) * linear_axes;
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
        Mat3W::symmetric(body.load(|body| &body.inverse_mass), Vec3W::ZERO)
            + levers.transpose() * (inverse_inertia_of(body) * levers)
    }
    body_k(anchors.arm_a, anchors.gyro_rotation_a, a) * links.float(|link| link.split_factors.x)
        + body_k(anchors.arm_b, anchors.gyro_rotation_b, b)
            * links.float(|link| link.split_factors.y)
}

/// Applies the sweep operator to axis `n`. Let p be its diagonal entry, and c its column with −1 in
/// place of p. The result is K with that row and column zeroed, minus c cᵀ / p.
pub fn eliminate_axis(k: &mut Symmetric6, n: usize) {
    let (mut c, inverse_p) = (k[n], 1.0 / k[n][n]);
    c[n] = -1.0;
    k[n] = [0.0; 6];
    for (column, c_j) in k.iter_mut().zip(c) {
        column[n] = 0.0;
        column.iter_mut().zip(c).for_each(|(entry, c_i)| *entry -= c_i * (c_j * inverse_p));
    }
}
