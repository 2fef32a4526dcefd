//! A body's inverse mass and inertia in world axes, allowing for added mass and for frozen axes.
//!
//! The CPU twin of `shaders/solver/inertia.wgsl`, which has the equations.

use glam::{Mat3, Mat3A, Quat, Vec3, Vec3A, Vec3Swizzles};

use crate::backend::cpu::common::symmetric_matrices::inverse_of_one_plus;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::math::{off_diagonal_of, symmetric};
use crate::pipeline::records::Body;

/// The inverse inertia of the body at `rotation`. The rows and columns of frozen axes are zero.
pub fn inverse_inertia(body: &Body, rotation: Quat) -> Mat3A {
    let axes = Mat3A::from_quat(rotation * body.principal_axes);
    let inverse = axes.mul_diagonal_scale(body.inverse_moments) * axes.transpose();
    without_frozen_rotation(inverse, body.flags)
}

/// The same with `added` inertia, which is in world axes.
pub fn inverse_inertia_with(body: &Body, rotation: Quat, added: Mat3) -> Mat3A {
    let axes = Mat3::from_quat(rotation * body.principal_axes);
    let root = axes.mul_diagonal_scale(body.inverse_moments.map(f32::sqrt));
    without_frozen_rotation(inverse_with_added(root, added), body.flags)
}

pub fn inverse_mass_with(body: &Body, added: Mat3) -> Mat3A {
    let root = Mat3::from_diagonal(body.flags.free_position_axes() / body.mass.sqrt());
    inverse_with_added(root, added)
}

/// (M + A)⁻¹, where M⁻¹ = `root` · `root`ᵀ.
fn inverse_with_added(root: Mat3, added: Mat3) -> Mat3A {
    (root * inverse_of_one_plus(root.transpose() * added * root) * root.transpose()).into()
}

fn without_frozen_rotation(mut inverse: Mat3A, flags: BodyFlags) -> Mat3A {
    let free = flags.free_rotation_axes();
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
