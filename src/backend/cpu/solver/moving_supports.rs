//! Corrections to the slip of a contact whose support turns or accelerates.
//!
//! The CPU twin of `shaders/solver/moving_supports.wgsl`, which explains them.

use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles, vec2};

use super::contact_rows::{Jacobian, Motion};
use crate::pipeline::flags::ContactFlags;
use crate::pipeline::records::{BodyDelta, ContactConstraint, Params, State, Velocity};

/// The slip that turning adds, along the tangent and the bitangent, once B's centre of mass has
/// moved against A's by `shift`, and for `lead` seconds more.
#[inline]
fn turning_slip(
    contact: &ContactConstraint,
    velocities: &[impl Motion],
    deltas: &[BodyDelta],
    shift: Vec3,
    lead: f32,
) -> Vec2 {
    let [a, b] = [contact.body_a as usize, contact.body_b as usize];
    let [[linear_a, angular_a], [linear_b, angular_b]] =
        [a, b].map(|body| velocities[body].linear_and_angular().map(Vec3A::from));
    let [normal, tangent] = [contact.normal, contact.tangent].map(Vec3A::from);
    let rate_a = angular_a.dot(normal);
    let rate = angular_b.dot(normal).max(rate_a.min(0.0)).min(rate_a.max(0.0));
    if rate == 0.0 {
        return Vec2::ZERO;
    }
    let offset = deltas[b].start_center - deltas[a].start_center;
    let d = Vec3A::from(offset + (contact.arm_b - contact.arm_a))
        + (Vec3A::from(shift) + (linear_b - linear_a) * lead);
    rate * vec2(d.dot(normal.cross(tangent)), -d.dot(tangent))
}

/// The slip when the step began, from the `velocities` of that time.
#[inline]
pub fn starting_slip(
    contact: &ContactConstraint,
    velocities: &[impl Motion],
    deltas: &[BodyDelta],
    params: &Params,
) -> Vec2 {
    Jacobian::of(contact).relative_motion(contact, velocities).friction.xy()
        + turning_slip(contact, velocities, deltas, Vec3::ZERO, -0.5 * params.substep)
}

/// Friction drives the slip to the negative of this, in the substep with this index.
#[inline]
pub fn slip_bias(
    contact: &ContactConstraint,
    velocities: &[Velocity],
    deltas: &[BodyDelta],
    states: &[State],
    substep: u32,
    params: &Params,
) -> Vec2 {
    let shift =
        deltas[contact.body_b as usize].translation - deltas[contact.body_a as usize].translation;
    let mut bias = turning_slip(contact, velocities, deltas, shift, 0.5 * params.substep);
    if contact.flags.contains(ContactFlags::STUCK) {
        let ramp = 1.0 - 2.0 * (substep + 1) as f32 / (params.substeps + 1) as f32;
        bias -= ramp * starting_slip(contact, states, deltas, params);
    }
    bias
}
