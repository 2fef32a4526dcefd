use glam::{Mat3A, Quat, Vec3, Vec3A, Vec3Swizzles};

use crate::pipeline::math::{off_diagonal_of, symmetric};
use crate::pipeline::records::Body;

pub fn inverse_inertia(body: &Body, rotation: Quat) -> Mat3A {
    let axes = Mat3A::from_quat(rotation * body.principal_axes);
    let mut inverse = axes.mul_diagonal_scale(body.inverse_moments) * axes.transpose();
    let free = body.flags.free_rotation_axes();
    for k in (0..3).filter(|&k| free[k] == 0.0) {
        inverse = hold(inverse, Vec3A::AXES[k]);
    }
    symmetric(
        Vec3::from(inverse.diagonal()) * free,
        off_diagonal_of(&inverse) * free.yzx() * free.zxy(),
    )
}

fn hold(inverse: Mat3A, axis: Vec3A) -> Mat3A {
    let w = inverse * axis;
    inverse - Mat3A::from_cols(w, w, w).mul_diagonal_scale((w / w.dot(axis).max(1e-36)).into())
}
