use glam::Vec4;
use rayon::slice::ParallelSliceMut;

use super::contact_rows::{Rows, at_points};
use crate::backend::cpu::each;
use crate::pipeline::math::vectors::{FAR4, only};
use crate::pipeline::buffers::Memory;
use crate::pipeline::records::{Constraint, Impulse, Params};

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { constraints, states, mobilities, progress, goals, impulses, .. } = memory;
    memory.unhindered.copy_from_slice(&memory.velocities);

    let falls = |body: u32| mobilities[body as usize].gravity_scale;
    let rebound = |c: &Constraint| {
        let rows = Rows::of(c);
        let approach = -at_points(c.u, c.v, rows.rates(c, states).press);
        let opened = at_points(c.u, c.v, rows.rates(c, progress).press);
        let g = params.gravity.dot(c.normal) * (falls(c.body_a) - falls(c.body_b));
        let lead = 0.5 * g * params.substep;
        let impact =
            ((approach + lead) * (approach + lead) - 2.0 * g * opened).max(Vec4::ZERO).sqrt();
        only(approach.cmpgt(Vec4::splat(params.bounce_threshold)), c.bounciness * impact + lead)
    };
    each((&*constraints, goals, impulses.par_chunks_exact_mut(2)), |_, (c, goal, iterates)| {
        let loaded = (goal.carried + iterates[0].normal).cmpgt(Vec4::ZERO);
        let speed = if c.bounciness > 0.0 { rebound(c) } else { Vec4::ZERO };
        goal.bias = Vec4::select(loaded, -speed, FAR4);
        iterates[1] = Impulse::default();
    });
}
