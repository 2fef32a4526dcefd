//! Sets up the restitution iterations: the speed at which each contact point should separate, and
//! the velocities and impulses to start from.
//!
//! The CPU twin of `shaders/solver/prepare_restitution.wgsl`, which has the equations.

use glam::{BVec4A, Vec4};

use super::contact_rows::{Contacts, Jacobian, bodies_of, motions_of, pushed_points};
use crate::backend::cpu::common::tasks::{Items, Window};
use crate::backend::cpu::simd::motion::gravity_of;
use crate::backend::cpu::simd::{Vec4W, par_for_each_batch};
use crate::pipeline::buffers::Memory;
use crate::pipeline::math::FAR4;
use crate::pipeline::records::{ContactImpulse, DispatchParams, Params, Worlds};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let Memory { contact_constraints, states, solver_bodies, body_deltas, .. } = memory;
    memory.free_velocities.copy_from_slice(&memory.velocities);

    // The restitution times the speed at the moment of impact, or zero for a slow approach.
    let rebound_speeds = |contacts: Contacts| {
        let restitution = contacts.load(|c| &c.restitution);
        if !restitution.gt(0.0).any() {
            return Vec4W::ZERO;
        }
        let jacobian = Jacobian::of(contacts);
        let at_points = |motions| jacobian.rows_to_points(jacobian.relative_motion(motions).normal);
        let approach_speed = -at_points(motions_of(contacts, states));
        let separation_change = at_points(motions_of(contacts, body_deltas));
        let [a, b] = bodies_of(contacts, solver_bodies);
        let gravity =
            gravity_of(contacts.0.iter().map(|contact| contact.body_a).enumerate(), worlds);
        let g = jacobian.normal.dot(gravity)
            * (a.load(|body| &body.gravity_scale) - b.load(|body| &body.gravity_scale));
        let lead = 0.5 * g * params.substep;
        let impact_speed = ((approach_speed + lead) * (approach_speed + lead)
            - 2.0 * g * separation_change)
            .max(0.0)
            .sqrt();
        let speeds = Vec4W::masked(
            approach_speed.cmpgt(params.bounce_threshold),
            restitution * impact_speed + lead,
        );
        restitution.gt(0.0).select(speeds, Vec4W::ZERO)
    };
    par_for_each_batch(
        Items::all(contact_constraints.len()),
        (
            Window::new(&mut memory.contact_biases),
            Window::new(memory.contact_impulses.as_chunks_mut::<2>().0),
        ),
        |_, _| true,
        |batch, (biases, impulses)| {
            let speeds = rebound_speeds(batch.of(&*contact_constraints)).to_lanes();
            for (lane, i) in batch.items() {
                // A point that had no impulse in this step gets the bias `FAR`, and takes no part.
                let pushed = biases[i].pushed_points | pushed_points(impulses[i][0].normal);
                let had_impulse = BVec4A::from_array([1, 2, 4, 8].map(|bit| pushed & bit != 0));
                biases[i].bias = Vec4::select(had_impulse, -speeds[lane], FAR4);
                impulses[i][1] = ContactImpulse::default();
            }
        },
    );
}
