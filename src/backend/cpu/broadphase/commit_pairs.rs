use rayon::prelude::*;

use super::find_pair::find;
use crate::backend::cpu::common::MIN_TASK_LEN;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::ManifoldFlags;
use crate::pipeline::records::{DispatchParams, Manifold, Pair, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { new_pairs, pairs, manifolds, status, .. } = memory;
    if new_pairs == pairs {
        return;
    }
    let kept = |(i, pair): (usize, &Pair)| {
        // Links come last, and so keep their distance from the end.
        let unmoved =
            (i + pairs.len()).checked_sub(new_pairs.len()).filter(|&old| pairs[old] == *pair);
        let Some(old) = unmoved.or_else(|| find(pairs, pair, params)) else {
            return Manifold::default();
        };
        let swaps = pairs[old].a != pair.a
            && manifolds[old]
                .flags
                .intersects(ManifoldFlags::IN_COLLISION | ManifoldFlags::IN_TRIGGER);
        Manifold {
            flags: manifolds[old].flags
                ^ if swaps { ManifoldFlags::EVENTS_SWAPPED } else { ManifoldFlags::empty() },
            ..manifolds[old]
        }
    };
    *manifolds = new_pairs.par_iter().with_min_len(MIN_TASK_LEN).enumerate().map(kept).collect();
    pairs.clone_from(new_pairs);
    status[0].pair_count = pairs.len() as u32;
}
