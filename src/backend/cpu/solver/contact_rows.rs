//! The Jacobian J of a contact constraint, which maps the motion of two bodies to the constraint's
//! six rows, and its transpose, which maps the rows' impulses back to the bodies.
//!
//! The CPU twin of `shaders/solver/contact_rows.wgsl`, which has the equations.

use glam::Vec4;

use crate::backend::cpu::simd::motion::{Motion, MotionW, WorldImpulseW};
use crate::backend::cpu::simd::{Lanes, Mat3W, Vec3W, Vec4W, vec3w};
use crate::pipeline::records::{ContactConstraint, Manifold};

/// The contact constraints of a batch.
pub type Contacts<'a> = Lanes<&'a ContactConstraint>;

/// The records of each contact's bodies A and B.
#[inline(always)]
pub fn bodies_of<'a, R>(contacts: Contacts, records: &'a [R]) -> [Lanes<&'a R>; 2] {
    [contacts.look_up(records, |c| c.body_a), contacts.look_up(records, |c| c.body_b)]
}

/// The motion of each contact's bodies A and B. `records` has one for every body.
#[inline(always)]
pub fn motions_of<R: Motion>(contacts: Contacts, records: &[R]) -> [MotionW; 2] {
    let [a, b] = bodies_of(contacts, records);
    [R::load(a), R::load(b)]
}

/// A value for each row: B's velocity or displacement relative to A, at the friction centre.
#[derive(Clone, Copy)]
pub struct RowValues {
    /// The normal rows: along the normal, about the tangent and about the bitangent.
    pub normal: Vec3W,
    /// The friction rows: along the tangent, along the bitangent and about the normal (twist).
    pub friction: Vec3W,
}

/// The directions and lever arms of a constraint's rows, and the places of its points.
pub struct Jacobian {
    pub normal: Vec3W,
    pub tangent: Vec3W,
    pub bitangent: Vec3W,
    /// From the centres of mass of A and B to the friction centre.
    pub arm_a: Vec3W,
    pub arm_b: Vec3W,
    /// Each point's offset from the friction centre, along the tangent and the bitangent.
    pub u: Vec4W,
    pub v: Vec4W,
}

/// Loads a `Jacobian` from any record that has its fields.
macro_rules! load_jacobian {
    ($records:ident) => {{
        let (normal, tangent) = ($records.load(|r| &r.normal), $records.load(|r| &r.tangent));
        Jacobian {
            normal,
            tangent,
            bitangent: normal.cross(tangent),
            arm_a: $records.load(|r| &r.arm_a),
            arm_b: $records.load(|r| &r.arm_b),
            u: $records.load(|r| &r.u),
            v: $records.load(|r| &r.v),
        }
    }};
}

impl Jacobian {
    #[inline(always)]
    pub fn of(contacts: Contacts) -> Self {
        load_jacobian!(contacts)
    }

    #[inline(always)]
    pub fn of_manifolds(manifolds: Lanes<&Manifold>) -> Self {
        load_jacobian!(manifolds)
    }

    #[inline(always)]
    fn frame(&self) -> Mat3W {
        Mat3W::from_cols(self.normal, self.tangent, self.bitangent)
    }

    /// J times the motion of the contact's two bodies.
    #[inline(always)]
    pub fn relative_motion(&self, [a, b]: [MotionW; 2]) -> RowValues {
        let to_frame = self.frame().transpose();
        let linear = to_frame
            * ((b.linear + b.angular.cross(self.arm_b)) - (a.linear + a.angular.cross(self.arm_a)));
        let angular = to_frame * (b.angular - a.angular);
        RowValues {
            normal: angular.with_x(linear.x),
            friction: vec3w(linear.y, linear.z, angular.x),
        }
    }

    /// Jᵀ λ: the impulses in world axes, with the angular part about each centre of mass.
    #[inline(always)]
    pub fn to_world_impulse(&self, normal_impulse: Vec4W, friction: Vec3W) -> WorldImpulseW {
        let normal_rows = self.points_to_rows(normal_impulse);
        let linear = self.frame() * vec3w(normal_rows.x, friction.x, friction.y);
        let couple = self.frame() * normal_rows.with_x(friction.z);
        let angular = [self.arm_a.cross(linear) + couple, self.arm_b.cross(linear) + couple];
        WorldImpulseW { linear, angular }
    }

    /// The motion of each of the four points along the normal, positive where the bodies separate.
    #[inline(always)]
    pub fn rows_to_points(&self, normal_rows: Vec3W) -> Vec4W {
        self.v * normal_rows.y + normal_rows.x - self.u * normal_rows.z
    }

    /// The transpose of `rows_to_points`: sums the points' normal impulses into the normal rows.
    #[inline(always)]
    pub fn points_to_rows(&self, normal_impulse: Vec4W) -> Vec3W {
        vec3w(normal_impulse.element_sum(), self.v.dot(normal_impulse), -self.u.dot(normal_impulse))
    }
}

/// The block of K for the normal rows.
#[inline(always)]
pub fn k_normal_of(contacts: Contacts) -> Mat3W {
    Mat3W::symmetric(
        contacts.load(|c| &c.k_normal_diagonal),
        contacts.load(|c| &c.k_normal_off_diagonal),
    )
}

/// Bit i is set if point i has an impulse.
#[inline]
pub fn pushed_points(normal_impulse: Vec4) -> u32 {
    normal_impulse.cmpgt(Vec4::ZERO).bitmask()
}
