//! The kinematics of the six-axis joint: vectors over its axes, its Jacobian, and twist and swing.
//! The twin of `shaders/links/joints/axes.wgsl`.
//!
//! The Jacobian is read from the `JointConstraint`, and applied in two halves: between the bodies
//! and the anchor, and between the world's axes and the joint's. A point constraint needs only the
//! first half.

use glam::{Mat3, Mat3A, Quat, Vec3, Vec3A, Vec3Swizzles, Vec4, vec3};

use crate::pipeline::math::{angles_from_quat, any_perpendicular, outer, rotate_simd};
use crate::pipeline::records::{JointConstraint, Velocity, WorldImpulse};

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

/// The linear and angular velocity of B relative to A at the anchor, in world axes.
#[inline]
pub fn relative_velocity(constraint: &JointConstraint, a: &Velocity, b: &Velocity) -> [Vec3A; 2] {
    let angular_a = rotate_simd(constraint.gyro_rotation_a, a.angular.into());
    let angular_b = rotate_simd(constraint.gyro_rotation_b, b.angular.into());
    let linear = (Vec3A::from(b.linear) + angular_b.cross(constraint.arm_b.into()))
        - (Vec3A::from(a.linear) + angular_a.cross(constraint.arm_a.into()));
    [linear, angular_b - angular_a]
}

/// Projects a relative velocity on the joint's axes.
pub fn axis_velocities(constraint: &JointConstraint, [linear, angular]: [Vec3A; 2]) -> Vec6 {
    vec6(
        matrix_of(&constraint.linear_axes).transpose() * linear,
        matrix_of(&constraint.angular_axes).transpose() * angular,
    )
}

/// The impulse of a point constraint: that of the lock rows of the three linear axes.
#[inline]
pub fn point_impulse(impulses: &[Vec4; 6]) -> Vec3A {
    Vec3A::new(impulses[0].x, impulses[1].x, impulses[2].x)
}

/// Converts impulses along the joint's axes to a linear and an angular impulse in world axes.
pub fn to_world_axes(constraint: &JointConstraint, impulse: Vec6) -> [Vec3A; 2] {
    let [linear, angular] = split6(impulse).map(Vec3A::from);
    [matrix_of(&constraint.linear_axes) * linear, matrix_of(&constraint.angular_axes) * angular]
}

/// Moves an impulse from the anchor to each body's centre of mass, for the gather.
#[inline]
pub fn joint_world_impulse(
    constraint: &JointConstraint,
    [linear, angular]: [Vec3A; 2],
) -> WorldImpulse {
    let about_center = |gyro_rotation: Quat, arm: Vec3| {
        rotate_simd(gyro_rotation.conjugate(), Vec3A::from(arm).cross(linear) + angular).into()
    };
    WorldImpulse {
        linear: linear.into(),
        angular: [
            about_center(constraint.gyro_rotation_a, constraint.arm_a),
            about_center(constraint.gyro_rotation_b, constraint.arm_b),
        ],
    }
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
