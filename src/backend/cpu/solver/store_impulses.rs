use glam::Vec4;

use crate::pipeline::math::vectors::only;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::{HAS_BOUNCE, TOUCHING};
use crate::pipeline::records::Params;

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { solved, goals, impulses, manifolds, .. } = memory;
    for ((&pair, goal), iterates) in solved.iter().zip(goals).zip(impulses.chunks_exact(2)) {
        let (m, last) = (&mut manifolds[pair as usize], iterates[0]);
        m.total_impulse = (goal.carried + last.normal).element_sum();
        m.normal_impulse = last.normal;
        if params.has(HAS_BOUNCE) {
            m.total_impulse += iterates[1].normal.element_sum();
            m.normal_impulse = only(!goal.bias.cmplt(Vec4::ZERO), last.normal);
        }
        let touching = m.total_impulse > 0.0 || m.separation.cmplt(Vec4::ZERO).any();
        m.flags = m.flags & !TOUCHING | if touching { TOUCHING } else { 0 };
        (m.tangent_impulse, m.bitangent_impulse, m.twist_impulse) = last.grip.into();
    }
}
