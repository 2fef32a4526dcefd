use glam::vec3;
use rayon::slice::ParallelSliceMut;

use super::contact_rows::{Rows, press_of};
use crate::backend::cpu::each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::records::Impulse;

pub fn run(memory: &mut Memory) {
    let Memory { solved, manifolds, goals, impulses, pushes, .. } = memory;
    goals.fill(Default::default());
    each((&*solved, impulses.par_chunks_exact_mut(2), pushes), |_, (&pair, iterates, push)| {
        let m = &manifolds[pair as usize];
        let grip = vec3(m.tangent_impulse, m.bitangent_impulse, m.twist_impulse);
        iterates.fill(Impulse { normal: m.normal_impulse, grip, _pad: 0 });
        let rows = Rows::new(m.normal, m.tangent, m.arm_a, m.arm_b);
        *push = rows.push(press_of(m.u, m.v, m.normal_impulse), grip.into());
    });
}
