//! The Jacobian J of a contact constraint, which maps the motion of two bodies to the constraint's
//! six rows, and its transpose, which maps the rows' impulses back to the bodies.
//!
//! The CPU twin of `shaders/solver/contact_rows.wgsl`, which has the equations.

use glam::{Mat3A, Vec3, Vec3A, Vec3Swizzles, Vec4, vec3a};

use crate::pipeline::records::{BodyDelta, ContactConstraint, State, Velocity, WorldImpulse};

/// A value for each row: B's velocity or displacement relative to A, at the friction centre.
pub struct RowValues {
    /// The normal rows: along the normal, about the tangent and about the bitangent.
    pub normal: Vec3A,
    /// The friction rows: along the tangent, along the bitangent and about the normal (twist).
    pub friction: Vec3A,
}

/// A record that holds a body's velocity or displacement, to which a Jacobian can be applied.
pub trait Motion {
    fn linear_and_angular(&self) -> [Vec3; 2];
}

impl Motion for Velocity {
    fn linear_and_angular(&self) -> [Vec3; 2] {
        [self.linear, self.angular]
    }
}

impl Motion for State {
    fn linear_and_angular(&self) -> [Vec3; 2] {
        [self.velocity, self.angular_velocity]
    }
}

impl Motion for BodyDelta {
    fn linear_and_angular(&self) -> [Vec3; 2] {
        [self.translation, self.angular_displacement]
    }
}

/// The directions and lever arms of a constraint's rows.
pub struct Jacobian {
    /// The columns are the normal, the tangent and the bitangent.
    frame: Mat3A,
    /// From the centres of mass of A and B to the friction centre.
    arms: [Vec3A; 2],
}

impl Jacobian {
    #[inline]
    pub fn new(normal: Vec3, tangent: Vec3, arm_a: Vec3, arm_b: Vec3) -> Self {
        let (normal, tangent) = (Vec3A::from(normal), Vec3A::from(tangent));
        Self {
            frame: Mat3A::from_cols(normal, tangent, normal.cross(tangent)),
            arms: [arm_a.into(), arm_b.into()],
        }
    }

    #[inline]
    pub fn of(contact: &ContactConstraint) -> Self {
        Self::new(contact.normal, contact.tangent, contact.arm_a, contact.arm_b)
    }

    /// J times the motion of the contact's two bodies. `motions` has a record for every body.
    #[inline]
    pub fn relative_motion(
        &self,
        contact: &ContactConstraint,
        motions: &[impl Motion],
    ) -> RowValues {
        let [linear_a, angular_a] =
            motions[contact.body_a as usize].linear_and_angular().map(Vec3A::from);
        let [linear_b, angular_b] =
            motions[contact.body_b as usize].linear_and_angular().map(Vec3A::from);
        let to_frame = self.frame.transpose();
        let linear = to_frame
            * ((linear_b + angular_b.cross(self.arms[1]))
                - (linear_a + angular_a.cross(self.arms[0])));
        let angular = to_frame * (angular_b - angular_a);
        RowValues { normal: angular.with_x(linear.x), friction: linear.with_x(angular.x).yzx() }
    }

    /// Jᵀ λ: the rows' impulses in world axes, with the angular part about each centre of mass.
    #[inline]
    pub fn to_world_impulse(&self, normal_rows: Vec3A, friction_rows: Vec3A) -> WorldImpulse {
        let linear = self.frame * friction_rows.zxy().with_x(normal_rows.x);
        let couple = self.frame * normal_rows.with_x(friction_rows.z);
        let angular = self.arms.map(|arm| (arm.cross(linear) + couple).into());
        WorldImpulse { linear: linear.into(), angular }
    }
}

/// The motion of each of the four points along the normal, positive where the bodies separate.
#[inline]
pub fn rows_to_points(u: Vec4, v: Vec4, normal_rows: Vec3A) -> Vec4 {
    normal_rows.x + v * normal_rows.y - u * normal_rows.z
}

/// The transpose of `rows_to_points`: sums the points' normal impulses into the normal rows.
#[inline]
pub fn points_to_rows(u: Vec4, v: Vec4, normal_impulse: Vec4) -> Vec3A {
    vec3a(normal_impulse.element_sum(), v.dot(normal_impulse), -u.dot(normal_impulse))
}

/// Bit i is set if point i has an impulse.
#[inline]
pub fn pushed_points(normal_impulse: Vec4) -> u32 {
    normal_impulse.cmpgt(Vec4::ZERO).bitmask()
}
