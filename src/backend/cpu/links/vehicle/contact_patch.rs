use glam::{Mat3, Vec3, Vec4, vec3};

use crate::pipeline::records::{BodyDelta, Wheel, WheelContact, WorldImpulse};

pub struct Patch {
    pub axes: Mat3,
    pub arms: [Vec3; 2],
    /// The ground and the wheel's body.
    pub bodies: [usize; 2],
}

impl Patch {
    pub fn of(wheel: &Wheel, t: &WheelContact, body_deltas: &[BodyDelta]) -> Self {
        let bodies = [t.ground as usize, wheel.body as usize];
        let axes = Mat3::from_cols(t.normal, t.forward, t.normal.cross(t.forward));
        Self { axes, arms: bodies.map(|body| t.point - body_deltas[body].start_center), bodies }
    }

    pub fn push(&self, impulse: Vec4) -> WorldImpulse {
        let linear = self.axes * vec3(impulse.x + impulse.y, impulse.z, impulse.w);
        WorldImpulse {
            linear: linear.into(),
            angular: self.arms.map(|arm| arm.cross(linear).into()),
        }
    }

    pub fn rates(&self, motion_of: impl Fn(usize) -> (Vec3, Vec3)) -> Vec3 {
        let at_patch = |k: usize| {
            motion_of(self.bodies[k]).0 + motion_of(self.bodies[k]).1.cross(self.arms[k])
        };
        self.axes.transpose_mul_vec3(at_patch(1) - at_patch(0))
    }
}
