use glam::Vec4;
use rayon::slice::ParallelSliceMut;

use super::contact_rows::{Rows, at_points};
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

    let falls = |body: u32| solver_bodies[body as usize].gravity_scale;
    let rebound = |c: &ContactConstraint| {
        let rows = Rows::of(c);
        let approach = -at_points(c.u, c.v, rows.rates(c, states).press);
        let opened = at_points(c.u, c.v, rows.rates(c, body_deltas).press);
        let g = params.gravity.dot(c.normal) * (falls(c.body_a) - falls(c.body_b));
        let lead = 0.5 * g * params.substep;
        let impact =
            ((approach + lead) * (approach + lead) - 2.0 * g * opened).max(Vec4::ZERO).sqrt();
        masked(approach.cmpgt(Vec4::splat(params.bounce_threshold)), c.bounciness * impact + lead)
    };
    par_for_each(
        (&*contact_constraints, contact_biases, contact_impulses.par_chunks_exact_mut(2)),
        |_, (c, goal, iterates)| {
            let loaded = (goal.carried + iterates[0].normal).cmpgt(Vec4::ZERO);
            let speed = if c.bounciness > 0.0 { rebound(c) } else { Vec4::ZERO };
            goal.bias = Vec4::select(loaded, -speed, FAR4);
            iterates[1] = ContactImpulse::default();
        },
    );
}
