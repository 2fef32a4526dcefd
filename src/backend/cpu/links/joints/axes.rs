//! The kinematics of the six-axis joint: vectors over its axes, and twist and swing. With
//! `jacobian`, the twin of `shaders/links/joints/axes.wgsl`.

use glam::{Mat3, Mat3A, Quat, Vec3, Vec3A, Vec3Swizzles, Vec4, vec3};

use crate::pipeline::math::{angles_from_quat, any_perpendicular, outer};

/// One value for each joint axis: three linear, then three angular.
pub type Vec6 = [f32; 6];

pub fn vec6(linear: impl Into<Vec3>, angular: impl Into<Vec3>) -> Vec6 {
    bytemuck::cast([linear.into(), angular.into()])
}

/// The linear and the angular half.
pub fn split6(values: Vec6) -> [Vec3; 2] {
    bytemuck::cast(values)
}

/// The matrix of three padded columns, as records store them.
pub fn matrix_of(columns: &[Vec4; 3]) -> Mat3A {
    let [x, y, z] = columns.map(Vec3A::from_vec4);
    Mat3A::from_cols(x, y, z)
}

/// Decomposes q = swing · twist. Returns the twist about X and the swing about Y and Z, and the
/// axes for which angle n changes at the rate ω · axis n.
pub fn twist_swing(q: Quat) -> (Vec3, Mat3) {
    let twist = Quat::from_xyzw(q.x, 0.0, 0.0, q.w);
    let twist = if twist.length() > 1e-4 { twist.normalize() } else { Quat::IDENTITY };
    let swing = q * twist.conjugate();
    let mut axes = Mat3::from_quat(swing);
    axes.x_axis = (axes.x_axis + Vec3::X) / (1.0 + axes.x_axis.x).max(0.1);
    (angles_from_quat(swing).with_x(angles_from_quat(twist).x), axes)
}

/// An orthonormal basis with one column along the masked `position`. It turns a distance or cone
/// limit into a limit on a single axis.
pub fn radial_axes(position: Vec3, mask: Vec3) -> Mat3 {
    let is_sphere = mask == Vec3::ONE;
    let left_out = if is_sphere { vec3(0.0, 0.0, 1.0) } else { 1.0 - mask };
    let radial = position * mask;
    let outward = if radial.length() > 1e-6 { radial.normalize() } else { left_out.zxy() };
    let normal = if is_sphere { any_perpendicular(outward) } else { left_out };
    outer(normal, left_out)
        + outer(outward, left_out.zxy())
        + outer(normal.cross(outward), left_out.yzx())
}
