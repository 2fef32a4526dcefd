//! Runs all substeps of the small islands.
//!
//! The CPU twin of `shaders/solver/solve_islands.wgsl`. The CPU backend fuses nothing, so only
//! `compare` runs this. It is the twins of the separate passes in sequence, which shows that the
//! fused kernel does what they do.

use super::{gather_impulses, integrate_positions, solve_contacts};
use crate::backend::cpu::forces::integrate_velocities;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{BodyFlags, ContactFlags};
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{DispatchParams, Params, Status};
use crate::pipeline::schedule::substep_schedule;

#[derive(Clone, Copy, PartialEq)]
pub enum Islands {
    Small,
    /// With the kinematic bodies.
    Others,
}

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let [contacts, bodies] = items_of(Islands::Small, memory);
    if bodies.is_empty() {
        return;
    }
    // Extra iterations run on `hard_items`, so for now it lists the small islands.
    let status = memory.status[0];
    let small_items = contacts.iter().chain(&bodies).map(|&item| item as u32).collect();
    let hard_items = std::mem::replace(&mut memory.hard_items, small_items);
    memory.status[0] = Status {
        hard_contact_count: contacts.len() as u32,
        hard_link_count: 0,
        hard_body_count: bodies.len() as u32,
        ..status
    };
    let (world_impulses, iterates) =
        (memory.world_impulses.clone(), memory.contact_impulses.clone());

    only_for(Islands::Small, memory, |memory| {
        for stage in substep_schedule(params, status.max_iterations) {
            let twin = match stage.pass {
                Pass::IntegrateVelocities => integrate_velocities::run,
                Pass::SolveContacts => solve_contacts::run,
                Pass::GatherImpulses => gather_impulses::run,
                Pass::IntegratePositions => integrate_positions::run,
                // A small island has no links.
                _ => continue,
            };
            twin(memory, params, &stage.dispatch);
        }
    });

    (memory.status[0], memory.hard_items) = (status, hard_items);
    // The kernel keeps the world impulses, and the iterate before the last, to itself.
    memory.world_impulses = world_impulses;
    for contact in contacts {
        memory.contact_impulses[2 * contact + 1] = iterates[2 * contact + 1];
    }
    for body in bodies {
        memory.solver_bodies[body].flags.remove(BodyFlags::IN_SMALL_ISLAND);
    }
}

/// Runs passes of the substeps, and undoes what they did to the other islands. No island affects
/// another, so that is the same as skipping those, as the shaders do.
pub fn only_for(islands: Islands, memory: &mut Memory, passes: impl FnOnce(&mut Memory)) {
    let others = if islands == Islands::Small { Islands::Others } else { Islands::Small };
    let [contacts, bodies] = items_of(others, memory);
    let of_bodies = Vec::from_iter(
        bodies
            .iter()
            .map(|&i| (memory.free_velocities[i], memory.velocities[i], memory.body_deltas[i])),
    );
    let of_contacts = Vec::from_iter(contacts.iter().map(|&i| {
        let iterates = [2 * i, 2 * i + 1].map(|slot| memory.contact_impulses[slot]);
        (memory.contact_biases[i], iterates, memory.world_impulses[i])
    }));
    passes(memory);
    for (i, saved) in bodies.into_iter().zip(of_bodies) {
        (memory.free_velocities[i], memory.velocities[i], memory.body_deltas[i]) = saved;
    }
    for (i, (bias, iterates, world_impulse)) in contacts.into_iter().zip(of_contacts) {
        (memory.contact_biases[i], memory.world_impulses[i]) = (bias, world_impulse);
        memory.contact_impulses[2 * i..][..2].copy_from_slice(&iterates);
    }
}

/// The indices of these islands' constraints, and of their bodies.
fn items_of(islands: Islands, memory: &Memory) -> [Vec<usize>; 2] {
    let is_wanted = |is_small: bool| is_small == (islands == Islands::Small);
    let Memory { contact_constraints, solver_bodies, .. } = memory;
    let contacts = (0..contact_constraints.len()).filter(|&i| {
        is_wanted(contact_constraints[i].flags.contains(ContactFlags::IN_SMALL_ISLAND))
    });
    let bodies = (0..solver_bodies.len())
        .filter(|&i| is_wanted(solver_bodies[i].flags.contains(BodyFlags::IN_SMALL_ISLAND)));
    [contacts.collect(), bodies.collect()]
}
