use glam::{Mat3A, Vec3, Vec3A, Vec3Swizzles, Vec4, vec3a};

use crate::pipeline::records::{BodyDelta, ContactConstraint, State, Velocity, WorldImpulse};

/// B's motion against A's at the friction centre, or an impulse in the same six directions.
pub struct Rates {
    pub press: Vec3A,
    pub grip: Vec3A,
}

/// A record with a linear and an angular part.
pub trait Motion {
    fn parts(&self) -> [Vec3; 2];
}

impl Motion for Velocity {
    fn parts(&self) -> [Vec3; 2] {
        [self.linear, self.angular]
    }
}

impl Motion for State {
    fn parts(&self) -> [Vec3; 2] {
        [self.velocity, self.angular_velocity]
    }
}

impl Motion for BodyDelta {
    fn parts(&self) -> [Vec3; 2] {
        [self.translation, self.angular_displacement]
    }
}

/// The directions and lever arms of a constraint's rows.
pub struct Rows {
    frame: Mat3A,
    arms: [Vec3A; 2],
}

impl Rows {
    #[inline]
    pub fn new(normal: Vec3, tangent: Vec3, arm_a: Vec3, arm_b: Vec3) -> Self {
        let (normal, tangent) = (Vec3A::from(normal), Vec3A::from(tangent));
        Self {
            frame: Mat3A::from_cols(normal, tangent, normal.cross(tangent)),
            arms: [arm_a.into(), arm_b.into()],
        }
    }

    #[inline]
    pub fn of(c: &ContactConstraint) -> Self {
        Self::new(c.normal, c.tangent, c.arm_a, c.arm_b)
    }

    #[inline]
    pub fn rates(&self, c: &ContactConstraint, motions: &[impl Motion]) -> Rates {
        let [linear_a, angular_a] = motions[c.body_a as usize].parts().map(Vec3A::from);
        let [linear_b, angular_b] = motions[c.body_b as usize].parts().map(Vec3A::from);
        let to_frame = self.frame.transpose();
        let slide = to_frame
            * ((linear_b + angular_b.cross(self.arms[1]))
                - (linear_a + angular_a.cross(self.arms[0])));
        let turn = to_frame * (angular_b - angular_a);
        Rates { press: turn.with_x(slide.x), grip: slide.with_x(turn.x).yzx() }
    }

    #[inline]
    pub fn push(&self, press: Vec3A, grip: Vec3A) -> WorldImpulse {
        let linear = self.frame * grip.zxy().with_x(press.x);
        let couple = self.frame * press.with_x(grip.z);
        let angular = self.arms.map(|arm| (arm.cross(linear) + couple).into());
        WorldImpulse { linear: linear.into(), angular }
    }
}

#[inline]
pub fn at_points(u: Vec4, v: Vec4, press: Vec3A) -> Vec4 {
    press.x + v * press.y - u * press.z
}

#[inline]
pub fn press_of(u: Vec4, v: Vec4, normal_impulse: Vec4) -> Vec3A {
    vec3a(normal_impulse.element_sum(), v.dot(normal_impulse), -u.dot(normal_impulse))
}
