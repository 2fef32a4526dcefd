//! A body's inverse inertia tensor in world axes, allowing for frozen rotation axes.
//!
//! The CPU twin of `shaders/solver/inertia.wgsl`, which has the equations.

use glam::{Mat3A, Quat, Vec3, Vec3A, Vec3Swizzles};

use crate::pipeline::math::{off_diagonal_of, symmetric};
use crate::pipeline::records::Body;

/// The inverse inertia of the body at `rotation`. The rows and columns of frozen axes are zero.
pub fn inverse_inertia(body: &Body, rotation: Quat) -> Mat3A {
    let axes = Mat3A::from_quat(rotation * body.principal_axes);
    let mut inverse = axes.mul_diagonal_scale(body.inverse_moments) * axes.transpose();
    let free = body.flags.free_rotation_axes();
    for k in (0..3).filter(|&k| free[k] == 0.0) {
        inverse = freeze_inertia_axis(inverse, Vec3A::AXES[k]);
    }
    symmetric(
        Vec3::from(inverse.diagonal()) * free,
        off_diagonal_of(&inverse) * free.yzx() * free.zxy(),
    )
}

/// The inverse inertia that remains when a constraint stops all rotation about `axis`.
fn freeze_inertia_axis(inverse: Mat3A, axis: Vec3A) -> Mat3A {
    let column = inverse * axis;
    inverse
        - Mat3A::from_cols(column, column, column)
            .mul_diagonal_scale((column / column.dot(axis).max(1e-36)).into())
}
