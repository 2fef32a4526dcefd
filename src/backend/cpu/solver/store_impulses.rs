//! Stores each constraint's results in its manifold: the last substep's impulses, to warm start the
//! next step, and the whole step's normal impulse and the `TOUCHING` flag, for events.
//!
//! The CPU twin of `shaders/solver/store_impulses.wgsl`.

use glam::{Vec2, Vec3Swizzles, Vec4};

use super::contact_rows::Jacobian;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::solver::STICK_SPEED;
use crate::pipeline::flags::{ContactFlags, Features, ManifoldFlags};
use crate::pipeline::math::masked;
use crate::pipeline::records::{ContactConstraint, DispatchParams, Params, State, Velocity};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { constraint_pairs, contact_biases, contact_impulses, manifolds, .. } = memory;
    let constraints = constraint_pairs.iter().zip(&memory.contact_constraints);
    for (((&pair, contact), contact_bias), impulses) in
        constraints.zip(contact_biases).zip(contact_impulses.chunks_exact(2))
    {
        // The last iteration has written the first of the two records, and restitution the second.
        let (manifold, impulse) = (&mut manifolds[pair as usize], impulses[0]);
        manifold.total_impulse = contact_bias.prior_impulse + impulse.normal.element_sum();
        manifold.normal_impulse = impulse.normal;
        if params.has(Features::RESTITUTION) {
            manifold.total_impulse += impulses[1].normal.element_sum();
            // A negative bias marks a point that bounced. It is separating, so it gets no warm
            // start.
            manifold.normal_impulse = masked(!contact_bias.bias.cmplt(Vec4::ZERO), impulse.normal);
        }
        let touching = manifold.total_impulse > 0.0 || manifold.separation.cmplt(Vec4::ZERO).any();
        manifold.flags.set(ManifoldFlags::TOUCHING, touching);
        let is_sliding = contact.flags.contains(ContactFlags::DRIVEN)
            && is_left_sliding(contact, contact_bias.slip_bias, &memory.states, &memory.velocities);
        manifold.flags.set(ManifoldFlags::SLIDING, is_sliding);
        (manifold.tangent_impulse, manifold.bitangent_impulse, manifold.twist_impulse) =
            impulse.friction.into();
    }
}

/// Whether a contact misses its target, and still slips the way that it did when the step began.
fn is_left_sliding(
    contact: &ContactConstraint,
    slip_bias: Vec2,
    states: &[State],
    velocities: &[Velocity],
) -> bool {
    let jacobian = Jacobian::of(contact);
    let end = jacobian.relative_motion(contact, velocities).friction.xy();
    let start = jacobian.relative_motion(contact, states).friction.xy();
    (end + slip_bias).length() > STICK_SPEED && end.dot(start) > 0.0
}
