//! The Jacobian of a wheel's contact with the ground. The twin of
//! `shaders/links/vehicle/contact_patch.wgsl`.

use glam::{Mat3, Vec3, Vec4, vec3};

use crate::pipeline::records::{BodyDelta, Wheel, WheelContact, WorldImpulse};

pub struct ContactPatch {
    /// The ground's normal, the forward direction and the sideways direction, in world axes.
    pub axes: Mat3,
    /// The lever arms from each body's centre of mass to the contact point.
    pub arms: [Vec3; 2],
    /// The ground, then the chassis.
    pub bodies: [usize; 2],
}

impl ContactPatch {
    pub fn new(wheel: &Wheel, contact: &WheelContact, body_deltas: &[BodyDelta]) -> Self {
        let bodies = [contact.ground_body as usize, wheel.body as usize];
        let axes =
            Mat3::from_cols(contact.normal, contact.forward, contact.normal.cross(contact.forward));
        let arms = bodies.map(|body| contact.point - body_deltas[body].start_center);
        Self { axes, arms, bodies }
    }

    /// Converts the four row impulses of `WheelContact::impulse` to world axes, for the gather.
    pub fn world_impulse(&self, impulse: Vec4) -> WorldImpulse {
        let linear = self.axes * vec3(impulse.x + impulse.y, impulse.z, impulse.w);
        WorldImpulse {
            linear: linear.into(),
            angular: self.arms.map(|arm| arm.cross(linear).into()),
        }
    }

    /// The motion of the chassis relative to the ground, along `axes`. `body_motion` gives a body's
    /// linear and angular motion, as velocities or as displacements.
    pub fn relative_motion(&self, body_motion: impl Fn(usize) -> (Vec3, Vec3)) -> Vec3 {
        let at_contact = |side: usize| {
            let (linear, angular) = body_motion(self.bodies[side]);
            linear + angular.cross(self.arms[side])
        };
        self.axes.transpose_mul_vec3(at_contact(1) - at_contact(0))
    }
}
