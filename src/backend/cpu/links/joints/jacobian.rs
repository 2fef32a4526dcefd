//! The Jacobian of a batch of joints. Part of the twin of `shaders/links/joints/axes.wgsl`.
//!
//! It is applied in two halves: between the bodies and the anchor, and between the world's axes and
//! the joint's. A point constraint needs only the first half.

use glam::Vec4;

use crate::backend::cpu::simd::motion::{MotionW, WorldImpulseW};
use crate::backend::cpu::simd::{FloatW, Lanes, Mat3W, QuatW, Vec3W, vec3w};
use crate::pipeline::records::{JointConstraint, JointSim};

/// The first half, whose fields are those of `JointConstraint`.
pub struct Anchors {
    pub arm_a: Vec3W,
    pub arm_b: Vec3W,
    pub gyro_rotation_a: QuatW,
    pub gyro_rotation_b: QuatW,
}

impl Anchors {
    #[inline(always)]
    pub fn of(constraints: Lanes<&JointConstraint>) -> Self {
        Self {
            arm_a: constraints.load(|c| &c.arm_a),
            arm_b: constraints.load(|c| &c.arm_b),
            gyro_rotation_a: constraints.load(|c| &c.gyro_rotation_a),
            gyro_rotation_b: constraints.load(|c| &c.gyro_rotation_b),
        }
    }

    /// The velocity of B relative to A at the anchor, in world axes.
    #[inline(always)]
    pub fn relative_velocity(&self, a: MotionW, b: MotionW) -> MotionW {
        let angular_a = self.gyro_rotation_a.rotate(a.angular);
        let angular_b = self.gyro_rotation_b.rotate(b.angular);
        MotionW {
            linear: (b.linear + angular_b.cross(self.arm_b))
                - (a.linear + angular_a.cross(self.arm_a)),
            angular: angular_b - angular_a,
        }
    }

    /// Moves an impulse from the anchor to each body's centre of mass, for the gather.
    #[inline(always)]
    pub fn to_world_impulse(&self, MotionW { linear, angular }: MotionW) -> WorldImpulseW {
        let about_a = self.gyro_rotation_a.conjugate().rotate(self.arm_a.cross(linear) + angular);
        let about_b = self.gyro_rotation_b.conjugate().rotate(self.arm_b.cross(linear) + angular);
        WorldImpulseW { linear, angular: [about_a, about_b] }
    }
}

/// The second half: the world directions of the three linear and the three angular axes.
pub struct Axes {
    linear: Mat3W,
    angular: Mat3W,
}

impl Axes {
    #[inline(always)]
    pub fn of(constraints: Lanes<&JointConstraint>) -> Self {
        #[inline(always)]
        fn load(columns: Lanes<&[Vec4; 3]>) -> Mat3W {
            Mat3W::from_cols(
                columns.load(|c| &c[0]).truncate(),
                columns.load(|c| &c[1]).truncate(),
                columns.load(|c| &c[2]).truncate(),
            )
        }
        Self {
            linear: load(constraints.map(|c| &c.linear_axes)),
            angular: load(constraints.map(|c| &c.angular_axes)),
        }
    }

    /// Projects a relative velocity on the six axes.
    #[inline(always)]
    pub fn project(&self, velocity: MotionW) -> [FloatW; 6] {
        let linear = self.linear.transpose() * velocity.linear;
        let angular = self.angular.transpose() * velocity.angular;
        [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
    }

    /// Converts impulses along the six axes to a linear and an angular impulse in world axes.
    #[inline(always)]
    pub fn to_world(&self, [x, y, z, twist, swing_y, swing_z]: [FloatW; 6]) -> MotionW {
        MotionW {
            linear: self.linear * vec3w(x, y, z),
            angular: self.angular * vec3w(twist, swing_y, swing_z),
        }
    }
}

/// The impulse of a point constraint: that of the lock rows of the three linear axes.
#[inline(always)]
pub fn point_impulse(sims: Lanes<&JointSim>) -> Vec3W {
    vec3w(
        sims.float(|sim| sim.impulses[0].x),
        sims.float(|sim| sim.impulses[1].x),
        sims.float(|sim| sim.impulses[2].x),
    )
}
