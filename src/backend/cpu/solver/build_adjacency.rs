//! Numbers the constraints to solve in this step, and lists them body by body with their shares of
//! each body's mass. The shader builds the same lists with a prefix sum.
//!
//! The CPU twin of `shaders/solver/build_adjacency.wgsl`.

use super::mass_splitting::mass_share;
use crate::backend::cpu::common::tasks::{Items, Window, par_for_each_item};
use crate::pipeline::buffers::{Column, Memory};
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::{BodyFlags, Features, ManifoldFlags, StateFlags};
use crate::pipeline::records::{AdjacencyRange, DispatchParams, Pair, Params};

/// Which range of the constraints a pair joins.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Unsolved,
    OnePoint,
    General,
}

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory {
        pairs,
        manifolds,
        bodies,
        body_pairs,
        body_pair_offsets,
        constraint_pairs,
        adjacency,
        active,
        ..
    } = memory;
    let is_asleep = |pair: &Pair| {
        (memory.states[pair.body_a as usize].flags | memory.states[pair.body_b as usize].flags)
            .contains(StateFlags::ASLEEP)
    };
    let mut kinds = vec![Kind::Unsolved; pairs.len()];
    let visited_pairs = Items::pairs(active, pairs.len());
    par_for_each_item(visited_pairs.clone(), Window::new(&mut kinds), |i, kinds| {
        let is_solved = !(params.has(Features::SLEEP) && is_asleep(&pairs[i]))
            && manifolds[i].flags & (ManifoldFlags::HAS_POINTS | ManifoldFlags::GHOST)
                == ManifoldFlags::HAS_POINTS;
        if is_solved {
            kinds[i] = if manifolds[i].has_one_point() { Kind::OnePoint } else { Kind::General };
        }
    });
    // In a pile a pair's kind is a coin toss, so this loop has no branch.
    constraint_pairs.set_count(pairs.len() + 1);
    let mut count = 0;
    let [one_point_count, count] = [Kind::OnePoint, Kind::General].map(|kind| {
        visited_pairs.clone().for_each(|pair| {
            constraint_pairs[count] = pair as u32;
            count += usize::from(kinds[pair] == kind);
        });
        count
    });
    constraint_pairs.truncate(count);
    let mut constraint_of = vec![NONE; pairs.len()];
    for (constraint, &pair) in (0..).zip(&*constraint_pairs) {
        constraint_of[pair as usize] = constraint;
    }

    // To mass splitting, a body that is not dynamic is infinitely heavy.
    let (mut masses, visited) = (vec![FAR; bodies.len()], Items::bodies(active, bodies.len()));
    for i in visited.clone().filter(|&i| bodies[i].flags.contains(BodyFlags::DYNAMIC)) {
        masses[i] = bodies[i].mass;
    }
    adjacency.clear();
    for i in visited {
        let (first, mut share_sum) = (adjacency.len() as u32, 0_u32);
        for side in &body_pairs[body_pair_offsets[i] as usize..body_pair_offsets[i + 1] as usize] {
            // A side is 2 · pair for body A, or 2 · pair + 1 for body B. `adjacency` encodes
            // constraints in the same way.
            let pair = side.value as usize / 2;
            if constraint_of[pair] != NONE {
                let other_body = pairs[pair].body_a + pairs[pair].body_b - side.key;
                share_sum = share_sum.wrapping_add(mass_share(
                    masses[side.key as usize],
                    masses[other_body as usize],
                    pairs[pair].part_count(),
                ));
                adjacency.push(2 * constraint_of[pair] + side.value % 2);
            }
        }
        memory.adjacency_ranges[i] = AdjacencyRange {
            first,
            count: adjacency.len() as u32 - first,
            share_sum,
            hard_iterations: 0,
        };
    }

    memory.status[0].constraint_count = count as u32;
    memory.status[0].one_point_count = one_point_count as u32;
    // The links are the last pairs in the list, so all constraints before them are contacts.
    memory.status[0].contact_count =
        constraint_pairs.partition_point(|&pair| !pairs[pair as usize].is_link()) as u32;
    memory.status[0].adjacent_count = adjacency.len() as u32;
    memory.contact_constraints.set_count(count);
    memory.contact_biases.set_count(count);
    memory.contact_impulses.set_count(2 * count);
    memory.world_impulses.set_count(count);
}
