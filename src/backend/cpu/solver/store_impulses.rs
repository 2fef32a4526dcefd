//! Stores each constraint's results in its manifold: the last substep's impulses, to warm start the
//! next step, and the whole step's normal impulse and the `TOUCHING` flag, for events.
//!
//! The CPU twin of `shaders/solver/store_impulses.wgsl`.

use glam::Vec4;

use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{Features, ManifoldFlags};
use crate::pipeline::math::masked;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { constraint_pairs, contact_biases, contact_impulses, manifolds, .. } = memory;
    for ((&pair, contact_bias), impulses) in
        constraint_pairs.iter().zip(contact_biases).zip(contact_impulses.chunks_exact(2))
    {
        // The last iteration has written the first of the two records, and restitution the second.
        let (manifold, impulse) = (&mut manifolds[pair as usize], impulses[0]);
        manifold.total_impulse = (contact_bias.prior_impulse + impulse.normal).element_sum();
        manifold.normal_impulse = impulse.normal;
        if params.has(Features::RESTITUTION) {
            manifold.total_impulse += impulses[1].normal.element_sum();
            // A negative bias marks a point that bounced. It is separating, so it gets no warm
            // start.
            manifold.normal_impulse = masked(!contact_bias.bias.cmplt(Vec4::ZERO), impulse.normal);
        }
        let touching = manifold.total_impulse > 0.0 || manifold.separation.cmplt(Vec4::ZERO).any();
        manifold.flags = manifold.flags & !ManifoldFlags::TOUCHING
            | if touching { ManifoldFlags::TOUCHING } else { ManifoldFlags::empty() };
        (manifold.tangent_impulse, manifold.bitangent_impulse, manifold.twist_impulse) =
            impulse.friction.into();
    }
}
