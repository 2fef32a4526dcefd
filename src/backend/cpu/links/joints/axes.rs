use glam::{Mat3, Mat3A, Quat, Vec3, Vec3A, Vec3Swizzles, Vec4, vec3};

use crate::pipeline::math::{angles_from_quat, any_perpendicular, outer, rotate_simd};
use crate::pipeline::records::{JointConstraint, Velocity, WorldImpulse};

/// A value for each axis.
pub type Six = [f32; 6];

pub fn six(linear: impl Into<Vec3>, angular: impl Into<Vec3>) -> Six {
    bytemuck::cast([linear.into(), angular.into()])
}

pub fn halves(six: Six) -> [Vec3; 2] {
    bytemuck::cast(six)
}

pub fn matrix_of(columns: &[Vec4; 3]) -> Mat3A {
    let [x, y, z] = columns.map(Vec3A::from_vec4);
    Mat3A::from_cols(x, y, z)
}

/// Of B against A at the anchor, in world axes: the slide and the spin.
#[inline]
pub fn motion_between(rig: &JointConstraint, a: &Velocity, b: &Velocity) -> [Vec3A; 2] {
    let (spin_a, spin_b) = (
        rotate_simd(rig.gyro_rotation_a, a.angular.into()),
        rotate_simd(rig.gyro_rotation_b, b.angular.into()),
    );
    let slide = (Vec3A::from(b.linear) + spin_b.cross(rig.arm_b.into()))
        - (Vec3A::from(a.linear) + spin_a.cross(rig.arm_a.into()));
    [slide, spin_b - spin_a]
}

pub fn rates_along(rig: &JointConstraint, [slide, spin]: [Vec3A; 2]) -> Six {
    six(matrix_of(&rig.slides).transpose() * slide, matrix_of(&rig.turns).transpose() * spin)
}

/// What the first three axes have for their locks.
#[inline]
pub fn of_locks(axes: &[Vec4; 6]) -> Vec3A {
    Vec3A::new(axes[0].x, axes[1].x, axes[2].x)
}

/// The impulse and the couple, in world axes.
pub fn in_world(rig: &JointConstraint, impulse: Six) -> [Vec3A; 2] {
    let [linear, angular] = halves(impulse).map(Vec3A::from);
    [matrix_of(&rig.slides) * linear, matrix_of(&rig.turns) * angular]
}

#[inline]
pub fn push_of(rig: &JointConstraint, [linear, couple]: [Vec3A; 2]) -> WorldImpulse {
    let on = |swing: Quat, arm: Vec3| {
        rotate_simd(swing.conjugate(), Vec3A::from(arm).cross(linear) + couple).into()
    };
    WorldImpulse {
        linear: linear.into(),
        angular: [on(rig.gyro_rotation_a, rig.arm_a), on(rig.gyro_rotation_b, rig.arm_b)],
    }
}

/// The angles, and the axes whose spins change them.
pub fn bend_of(q: Quat) -> (Vec3, Mat3) {
    let twist = Quat::from_xyzw(q.x, 0.0, 0.0, q.w);
    let twist = if twist.length() > 1e-4 { twist.normalize() } else { Quat::IDENTITY };
    let swing = q * twist.conjugate();
    let mut axes = Mat3::from_quat(swing);
    axes.x_axis = (axes.x_axis + Vec3::X) / (1.0 + axes.x_axis.x).max(0.1);
    (angles_from_quat(swing).with_x(angles_from_quat(twist).x), axes)
}

pub fn radial_axes(place: Vec3, plane: Vec3) -> Mat3 {
    let left_out = if plane == Vec3::ONE { vec3(0.0, 0.0, 1.0) } else { 1.0 - plane };
    let within = place * plane;
    let outward = if within.length() > 1e-6 { within.normalize() } else { left_out.zxy() };
    let across = if plane == Vec3::ONE { any_perpendicular(outward) } else { left_out };
    outer(across, left_out)
        + outer(outward, left_out.zxy())
        + outer(across.cross(outward), left_out.yzx())
}
