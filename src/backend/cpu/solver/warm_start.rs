//! Warm starting: each contact constraint begins with the impulses that its manifold stored at the
//! end of the last step.
//!
//! The CPU twin of `shaders/solver/warm_start.wgsl`.

use glam::vec3;

use super::contact_rows::Jacobian;
use crate::backend::cpu::common::tasks::{Items, Window};
use crate::backend::cpu::simd::{par_for_each_batch, vec3w};
use crate::pipeline::buffers::Memory;
use crate::pipeline::records::{ContactBias, ContactImpulse, DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    par_for_each_batch(
        Items::all(memory.constraint_pairs.len()),
        (
            Window::new(&mut memory.contact_biases),
            Window::new(memory.contact_impulses.as_chunks_mut::<2>().0),
            Window::new(&mut memory.world_impulses),
        ),
        |_, _| true,
        |batch, (biases, impulses, world_impulses)| {
            let manifolds = batch.of(&memory.constraint_pairs).look_up(&memory.manifolds, |&i| i);
            for (lane, i) in batch.items() {
                let m = manifolds.0[lane];
                let friction = vec3(m.tangent_impulse, m.bitangent_impulse, m.twist_impulse);
                impulses[i] =
                    [ContactImpulse { normal: m.normal_impulse, friction, spare: 0.0 }; 2];
                biases[i] = ContactBias::default();
            }
            let friction = vec3w(
                manifolds.load(|m| &m.tangent_impulse),
                manifolds.load(|m| &m.bitangent_impulse),
                manifolds.load(|m| &m.twist_impulse),
            );
            Jacobian::of_manifolds(manifolds)
                .to_world_impulse(manifolds.load(|m| &m.normal_impulse), friction)
                .store(batch, |i, impulse| world_impulses[i] = impulse);
        },
    );
}
