use rayon::prelude::*;

use crate::cpu::GRAIN;
use crate::step::buffers::Memory;
use crate::step::records::{Manifold, Pair};

pub fn run(memory: &mut Memory) {
    let Memory { new_pairs, pairs, manifolds, status, .. } = memory;
    if new_pairs == pairs {
        return;
    }
    let kept = |pair: &Pair| {
        let old = pairs.binary_search_by_key(&(pair.a, pair.b), |old| (old.a, old.b));
        old.map_or_else(|_| Manifold::default(), |old| manifolds[old])
    };
    *manifolds = new_pairs.par_iter().with_min_len(GRAIN).map(kept).collect();
    pairs.clone_from(new_pairs);
    status[0].pair_count = pairs.len() as u32;
}
