//! Corrections to the slip of a contact whose support turns or accelerates.
//!
//! The CPU twin of `shaders/solver/moving_supports.wgsl`, which explains them.

use super::contact_rows::{Contacts, Jacobian, bodies_of, motions_of};
use crate::backend::cpu::simd::motion::MotionW;
use crate::backend::cpu::simd::{Vec2W, Vec3W, vec2w};
use crate::pipeline::flags::ContactFlags;
use crate::pipeline::records::{BodyDelta, Params, State};

/// A batch of contacts, with what the corrections need to know of their bodies.
pub struct Supports<'a> {
    pub contacts: Contacts<'a>,
    pub jacobian: &'a Jacobian,
    pub body_deltas: &'a [BodyDelta],
    pub params: &'a Params,
}

impl Supports<'_> {
    /// The slip that turning adds, along the tangent and the bitangent, once B's centre of mass has
    /// moved against A's by `shift`, and for `lead` seconds more.
    #[inline(always)]
    fn turning_slip(&self, [a, b]: [MotionW; 2], shift: Vec3W, lead: f32) -> Vec2W {
        let &Jacobian { normal, tangent, bitangent, arm_a, arm_b, .. } = self.jacobian;
        let rate_a = a.angular.dot(normal);
        let rate = b.angular.dot(normal).clamp(rate_a.min(0.0), rate_a.max(0.0));
        let [delta_a, delta_b] = bodies_of(self.contacts, self.body_deltas);
        let offset = delta_b.load(|d| &d.start_center) - delta_a.load(|d| &d.start_center);
        let d = (offset + (arm_b - arm_a)) + (shift + (b.linear - a.linear) * lead);
        rate.eq(0.0).select(Vec2W::ZERO, rate * vec2w(d.dot(bitangent), -d.dot(tangent)))
    }

    /// The slip when the step began, from the `velocities` of that time.
    #[inline(always)]
    pub fn starting_slip(&self, velocities: [MotionW; 2]) -> Vec2W {
        self.jacobian.relative_motion(velocities).friction.xy()
            + self.turning_slip(velocities, Vec3W::ZERO, -0.5 * self.params.substep)
    }

    /// Friction drives the slip to the negative of this, in the substep with this index. B's centre
    /// of mass has moved against A's by `shift`.
    #[inline(always)]
    pub fn slip_bias(
        &self,
        velocities: [MotionW; 2],
        shift: Vec3W,
        states: &[State],
        substep: u32,
    ) -> Vec2W {
        let bias = self.turning_slip(velocities, shift, 0.5 * self.params.substep);
        let is_stuck = self.contacts.mask(|c| c.flags.contains(ContactFlags::STUCK));
        if !is_stuck.any() {
            return bias;
        }
        let ramp = 1.0 - 2.0 * (substep + 1) as f32 / (self.params.substeps + 1) as f32;
        is_stuck.select(bias - ramp * self.starting_slip(motions_of(self.contacts, states)), bias)
    }
}
