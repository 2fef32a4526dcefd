//! Sets up the restitution iterations: the speed at which each contact point should separate, and
//! the velocities and impulses to start from.
//!
//! The CPU twin of `shaders/solver/prepare_restitution.wgsl`, which has the equations.

use glam::{BVec4A, Vec4};
use rayon::slice::ParallelSliceMut;

use super::contact_rows::{Jacobian, pushed_points, rows_to_points};
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::math::{FAR4, masked};
use crate::pipeline::records::{ContactConstraint, ContactImpulse, DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory {
        contact_constraints,
        states,
        solver_bodies,
        body_deltas,
        contact_biases,
        contact_impulses,
        ..
    } = memory;
    memory.free_velocities.copy_from_slice(&memory.velocities);

    let gravity_scale = |body: u32| solver_bodies[body as usize].gravity_scale;
    // The restitution times the speed at the moment of impact, or zero for a slow approach.
    let rebound_speeds = |contact: &ContactConstraint| {
        let jacobian = Jacobian::of(contact);
        let approach_speed =
            -rows_to_points(contact.u, contact.v, jacobian.relative_motion(contact, states).normal);
        let separation_change = rows_to_points(
            contact.u,
            contact.v,
            jacobian.relative_motion(contact, body_deltas).normal,
        );
        let g = params.gravity.dot(contact.normal)
            * (gravity_scale(contact.body_a) - gravity_scale(contact.body_b));
        let lead = 0.5 * g * params.substep;
        let impact_speed = ((approach_speed + lead) * (approach_speed + lead)
            - 2.0 * g * separation_change)
            .max(Vec4::ZERO)
            .sqrt();
        masked(
            approach_speed.cmpgt(Vec4::splat(params.bounce_threshold)),
            contact.restitution * impact_speed + lead,
        )
    };
    par_for_each(
        (&*contact_constraints, contact_biases, contact_impulses.par_chunks_exact_mut(2)),
        |_, (contact, contact_bias, impulses)| {
            // A point that had no impulse in this step gets the bias `FAR`, and takes no part.
            let pushed = contact_bias.pushed_points | pushed_points(impulses[0].normal);
            let had_impulse = BVec4A::from_array([1, 2, 4, 8].map(|bit| pushed & bit != 0));
            let speeds =
                if contact.restitution > 0.0 { rebound_speeds(contact) } else { Vec4::ZERO };
            contact_bias.bias = Vec4::select(had_impulse, -speeds, FAR4);
            impulses[1] = ContactImpulse::default();
        },
    );
}
