//! Warm starting: each contact constraint begins with the impulses that its manifold stored at the
//! end of the last step.
//!
//! The CPU twin of `shaders/solver/warm_start.wgsl`.

use glam::vec3;
use rayon::slice::ParallelSliceMut;

use super::contact_rows::{Jacobian, points_to_rows};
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
        |_, (&pair, impulses, world_impulse)| {
            let manifold = &manifolds[pair as usize];
            let friction =
                vec3(manifold.tangent_impulse, manifold.bitangent_impulse, manifold.twist_impulse);
            impulses.fill(ContactImpulse { normal: manifold.normal_impulse, friction, spare: 0.0 });
            let jacobian =
                Jacobian::new(manifold.normal, manifold.tangent, manifold.arm_a, manifold.arm_b);
            *world_impulse = jacobian.to_world_impulse(
                points_to_rows(manifold.u, manifold.v, manifold.normal_impulse),
                friction.into(),
            );
        },
    );
}
