use rayon::prelude::*;

use super::search::find;
use crate::cpu::GRAIN;
use crate::step::buffers::Memory;
use crate::step::records::{Manifold, Pair, Params};

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { new_pairs, pairs, manifolds, status, .. } = memory;
    if new_pairs == pairs {
        return;
    }
    let kept = |pair: &Pair| {
        find(pairs, pair, params).map_or_else(Manifold::default, |old| manifolds[old])
    };
    *manifolds = new_pairs.par_iter().with_min_len(GRAIN).map(kept).collect();
    pairs.clone_from(new_pairs);
    status[0].pair_count = pairs.len() as u32;
}
