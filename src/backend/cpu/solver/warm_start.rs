use glam::vec3;
use rayon::slice::ParallelSliceMut;

use super::contact_rows::{Rows, press_of};
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::records::{ContactImpulse, DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory {
        constraint_pairs,
        manifolds,
        contact_biases,
        contact_impulses,
        world_impulses,
        ..
    } = memory;
    contact_biases.fill(Default::default());
    par_for_each(
        (&*constraint_pairs, contact_impulses.par_chunks_exact_mut(2), world_impulses),
        |_, (&pair, iterates, push)| {
            let m = &manifolds[pair as usize];
            let grip = vec3(m.tangent_impulse, m.bitangent_impulse, m.twist_impulse);
            iterates.fill(ContactImpulse { normal: m.normal_impulse, friction: grip, _pad: 0 });
            let rows = Rows::new(m.normal, m.tangent, m.arm_a, m.arm_b);
            *push = rows.push(press_of(m.u, m.v, m.normal_impulse), grip.into());
        },
    );
}
