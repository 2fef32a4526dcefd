//! Symmetric 3 × 3 matrices: their stored form, their eigenvectors and their inverses.
//!
//! The CPU twin of `shaders/common/symmetric_matrices.wgsl`, which explains the methods.

use glam::{Mat3, Vec3, vec2, vec3};

use crate::pipeline::math::{off_diagonal_of, sign_nonzero, symmetric};

/// The tensor with these principal axes and values.
pub fn tensor(axes: Mat3, values: Vec3) -> Mat3 {
    axes.mul_diagonal_scale(values) * axes.transpose()
}

/// The matrix that a record stores as (xx, yy, zz) and (yz, zx, xy).
pub fn unpack(diagonal: Vec3, off_diagonal: Vec3) -> Mat3 {
    symmetric(diagonal, off_diagonal).into()
}

pub fn pack(m: Mat3) -> (Vec3, Vec3) {
    (m.diagonal(), off_diagonal_of(&m.into()))
}

/// Adds `m` to a matrix in its stored form.
pub fn accumulate(diagonal: &mut Vec3, off_diagonal: &mut Vec3, m: Mat3) {
    let packed = pack(m);
    *diagonal += packed.0;
    *off_diagonal += packed.1;
}

pub fn trace(m: Mat3) -> f32 {
    m.diagonal().element_sum()
}

/// The principal axes and values, by Jacobi's method.
pub fn eigen(m: Mat3) -> (Mat3, Vec3) {
    let ((mut diagonal, mut off), mut axes) = (pack(m), Mat3::IDENTITY);
    for _ in 0..12 {
        if off.abs().max_element() <= 1e-7 * diagonal.abs().min_element() {
            break;
        }
        let gap = diagonal.z - diagonal.y;
        let scale = (gap.abs() + vec2(gap, 2.0 * off.x).length()).max(1e-30);
        let tangent = (2.0 * off.x * sign_nonzero(gap) / scale).clamp(-1.0, 1.0);
        let c = 1.0 / (1.0 + tangent * tangent).sqrt();
        let s = tangent * c;
        diagonal = vec3(diagonal.y - tangent * off.x, diagonal.z + tangent * off.x, diagonal.x);
        off = vec3(s * off.z + c * off.y, c * off.z - s * off.y, 0.0);
        let Mat3 { x_axis, y_axis, z_axis } = axes;
        axes = Mat3::from_cols(c * y_axis - s * z_axis, s * y_axis + c * z_axis, x_axis);
    }
    (axes, diagonal)
}

/// (1 + m)⁻¹, for an m with no negative eigenvalue.
pub fn inverse_of_one_plus(Mat3 { x_axis: x, y_axis: y, z_axis: z }: Mat3) -> Mat3 {
    let pivot_x = 1.0 + x.x;
    let below_x = vec2(x.y, x.z) / pivot_x;
    let pivot_y = 1.0 + (y.y - below_x.x * x.y).max(0.0);
    let below_y = (y.z - below_x.y * x.y) / pivot_y;
    let pivot_z = 1.0 + (z.z - below_x.y * x.z - below_y * below_y * pivot_y).max(0.0);
    let rows = Mat3::from_cols(
        Vec3::X,
        vec3(-below_x.x, 1.0, 0.0),
        vec3(below_x.x * below_y - below_x.y, -below_y, 1.0),
    );
    tensor(rows, vec3(pivot_x, pivot_y, pivot_z).recip())
}
