//! Stores each constraint's results in its manifold: the last substep's impulses, to warm start the
//! next step, and the whole step's impulses and the `TOUCHING` flag, for events and forces.
//!
//! The CPU twin of `shaders/solver/store_impulses.wgsl`.

use std::ops::Range;

use glam::Vec4;

use super::contact_rows::{Contacts, Jacobian, motions_of};
use crate::backend::cpu::common::tasks::{Items, SparseWindow};
use crate::backend::cpu::simd::{Lanes, MaskW, par_for_each_batch};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::solver::STICK_SPEED;
use crate::pipeline::flags::{ContactFlags, Features, ManifoldFlags};
use crate::pipeline::math::masked;
use crate::pipeline::records::{ContactBias, DispatchParams, Params, State, Velocity, Worlds};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    // The pairs rise within each range, which lets the threads divide the manifolds.
    let one_point_count = memory.status[0].one_point_count as usize;
    store(0..one_point_count, memory, params);
    store(one_point_count..memory.constraint_pairs.len(), memory, params);
}

fn store(range: Range<usize>, memory: &mut Memory, params: &Params) {
    let Memory { constraint_pairs, contact_constraints, contact_biases, states, .. } = memory;
    let (impulses, _) = memory.contact_impulses.as_chunks::<2>();
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let is_bouncy =
        |pair: u32| worlds.of(memory.pairs[pair as usize].body_b).has(Features::RESTITUTION);
    par_for_each_batch(
        Items::Range(range.clone()),
        SparseWindow::new(&mut memory.manifolds, &constraint_pairs[..range.end], |&pair| {
            Some(pair)
        }),
        |_, _| true,
        |batch, manifolds| {
            let (contacts, biases) = (batch.of(&*contact_constraints), batch.of(&*contact_biases));
            let is_sliding = is_left_sliding(contacts, biases, states, &memory.velocities);
            for (lane, i) in batch.items() {
                let Some(m) = manifolds.get_mut(i) else { continue };
                // The last iteration has written the first record, and restitution the second.
                let (bias, [impulse, bounce]) = (biases.0[lane], &impulses[i]);
                m.total_impulse = bias.prior_impulse + impulse.normal.element_sum();
                m.total_friction = bias.prior_friction + impulse.friction.truncate();
                m.normal_impulse = impulse.normal;
                if params.has(Features::RESTITUTION) && is_bouncy(constraint_pairs[i]) {
                    m.total_impulse += bounce.normal.element_sum();
                    // A negative bias marks a point that bounced. It is separating, so it gets no
                    // warm start.
                    m.normal_impulse = masked(!bias.bias.cmplt(Vec4::ZERO), impulse.normal);
                }
                let touching = m.total_impulse > 0.0 || m.separation.cmplt(Vec4::ZERO).any();
                m.flags.set(ManifoldFlags::TOUCHING, touching);
                m.flags.set(ManifoldFlags::SLIDING, is_sliding.lane(lane));
                (m.tangent_impulse, m.bitangent_impulse, m.twist_impulse) = impulse.friction.into();
            }
        },
    );
}

/// Whether a driven contact misses its target, and still slips the way that it did when the step
/// began.
#[inline(always)]
fn is_left_sliding(
    contacts: Contacts,
    biases: Lanes<&ContactBias>,
    states: &[State],
    velocities: &[Velocity],
) -> MaskW {
    let is_driven = contacts.mask(|c| c.flags.contains(ContactFlags::DRIVEN));
    if !is_driven.any() {
        return is_driven;
    }
    let jacobian = Jacobian::of(contacts);
    let end = jacobian.relative_motion(motions_of(contacts, velocities)).friction.xy();
    let start = jacobian.relative_motion(motions_of(contacts, states)).friction.xy();
    let error = end + biases.load(|b| &b.slip_bias);
    is_driven & error.length().gt(STICK_SPEED) & end.dot(start).gt(0.0)
}
