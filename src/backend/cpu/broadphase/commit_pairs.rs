//! Makes the new pair list the current one. A pair that stays in the list keeps its manifold.
//!
//! The CPU twin of `shaders/broadphase/commit_pairs.wgsl`. The shader leaves manifolds in their
//! slots, but here they are copied into the order of the new list.

use rayon::prelude::*;

use super::find_pair::find_pair;
use crate::backend::cpu::common::MIN_TASK_LEN;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::ManifoldFlags;
use crate::pipeline::records::{DispatchParams, Manifold, Pair, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { new_pairs, pairs, manifolds, status, .. } = memory;
    if new_pairs == pairs {
        return;
    }
    let manifold_for = |(i, pair): (usize, &Pair)| {
        // Try the same distance from the end before searching. Links come last, and so keep theirs.
        let same_from_end =
            (i + pairs.len()).checked_sub(new_pairs.len()).filter(|&old| pairs[old] == *pair);
        let Some(old) = same_from_end.or_else(|| find_pair(pairs, pair, params)) else {
            return Manifold::default();
        };
        // If A and B have swapped during a contact, its events must still name the same body first.
        let is_swapped = pairs[old].a != pair.a
            && manifolds[old]
                .flags
                .intersects(ManifoldFlags::IN_COLLISION | ManifoldFlags::IN_TRIGGER);
        Manifold {
            flags: manifolds[old].flags
                ^ if is_swapped { ManifoldFlags::EVENTS_SWAPPED } else { ManifoldFlags::empty() },
            ..manifolds[old]
        }
    };
    *manifolds =
        new_pairs.par_iter().with_min_len(MIN_TASK_LEN).enumerate().map(manifold_for).collect();
    pairs.clone_from(new_pairs);
    status[0].pair_count = pairs.len() as u32;
}
