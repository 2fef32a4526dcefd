use glam::Vec4;

use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{Features, ManifoldFlags};
use crate::pipeline::math::masked;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { constraint_pairs, contact_biases, contact_impulses, manifolds, .. } = memory;
    for ((&pair, goal), iterates) in
        constraint_pairs.iter().zip(contact_biases).zip(contact_impulses.chunks_exact(2))
    {
        let (m, last) = (&mut manifolds[pair as usize], iterates[0]);
        m.total_impulse = (goal.carried + last.normal).element_sum();
        m.normal_impulse = last.normal;
        if params.has(Features::RESTITUTION) {
            m.total_impulse += iterates[1].normal.element_sum();
            m.normal_impulse = masked(!goal.bias.cmplt(Vec4::ZERO), last.normal);
        }
        let touching = m.total_impulse > 0.0 || m.separation.cmplt(Vec4::ZERO).any();
        m.flags = m.flags & !ManifoldFlags::TOUCHING
            | if touching { ManifoldFlags::TOUCHING } else { ManifoldFlags::empty() };
        (m.tangent_impulse, m.bitangent_impulse, m.twist_impulse) = last.friction.into();
    }
}
