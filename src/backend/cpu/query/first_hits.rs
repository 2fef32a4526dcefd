use super::search::{NO_HIT, Search};
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::records::{Hit, Query};

pub fn answer(memory: &mut Memory, first: impl Fn(Search, &Query) -> Option<Hit> + Sync) {
    let mut hits = std::mem::take(&mut memory.hits);
    par_for_each((&memory.queries, &mut hits), |_, (query, hit)| {
        *hit = first(Search::of(memory), query).unwrap_or(NO_HIT);
    });
    memory.hits = hits;
}
