//! Makes the new pair list the current one. A pair that stays in the list keeps its manifold.
//!
//! The CPU twin of `shaders/broadphase/commit_pairs.wgsl`. The shader leaves manifolds in their
//! slots, but here they are moved into the order of the new list.

use super::find_pair::find_swapped_pair;
use crate::pipeline::buffers::{Column, Memory};
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::ManifoldFlags;
use crate::pipeline::records::{DispatchParams, Manifold, Pair, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { new_pairs, pairs, manifolds, status, .. } = memory;
    if new_pairs == pairs {
        return;
    }
    let sources = old_indices(pairs, new_pairs);
    let added = || (0..sources.len()).filter(|&i| sources[i] == NONE);
    let swapped_manifolds: Vec<(usize, Manifold)> = added()
        .filter_map(|i| Some((i, manifolds[find_swapped_pair(pairs, &new_pairs[i], params)?])))
        .collect();

    // The pairs that stay keep their order. So no manifold is overwritten before it has moved, if
    // those that move down go in rising order, and those that move up in falling order.
    manifolds.set_count(pairs.len().max(new_pairs.len()));
    let kept = sources.iter().enumerate().filter(|&(_, &old)| old != NONE);
    let moves = kept.map(|(new, &old)| (old as usize, new));
    let mut move_manifold = |(old, new): (usize, usize)| manifolds[new] = manifolds[old];
    moves.clone().filter(|(old, new)| new < old).for_each(&mut move_manifold);
    moves.rev().filter(|(old, new)| new > old).for_each(&mut move_manifold);
    manifolds.truncate(new_pairs.len());

    added().for_each(|i| manifolds[i] = Manifold::default());
    for (i, mut manifold) in swapped_manifolds {
        // If A and B have swapped during a contact, its events must still name the same body first.
        if manifold.flags.intersects(ManifoldFlags::IN_COLLISION | ManifoldFlags::IN_TRIGGER) {
            manifold.flags ^= ManifoldFlags::EVENTS_SWAPPED;
        }
        manifolds[i] = manifold;
    }
    pairs.clone_from(new_pairs);
    status[0].pair_count = pairs.len() as u32;
}

/// The index of each new pair among the old ones, or `NONE`. Both lists are sorted.
fn old_indices(old_pairs: &[Pair], new_pairs: &[Pair]) -> Vec<u32> {
    let mut old = 0;
    let old_index = |pair: &Pair| {
        while old_pairs.get(old).is_some_and(|old_pair| old_pair.key() < pair.key()) {
            old += 1;
        }
        if old_pairs.get(old).is_none_or(|old_pair| old_pair.key() != pair.key()) {
            return NONE;
        }
        old += 1;
        old as u32 - 1
    };
    new_pairs.iter().map(old_index).collect()
}
