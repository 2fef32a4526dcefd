//! The loop over the queries that ray casts and shape casts share.

use super::search::{NO_HIT, QueryContext};
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::records::{Hit, Query};

/// Calls `cast` for each query, in parallel, and writes its hit or `NO_HIT`.
pub fn write_hits(memory: &mut Memory, cast: impl Fn(QueryContext, &Query) -> Option<Hit> + Sync) {
    let mut hits = std::mem::take(&mut memory.hits);
    par_for_each((&memory.queries, &mut hits), |_, (query, hit)| {
        *hit = cast(QueryContext::of(memory), query).unwrap_or(NO_HIT);
    });
    memory.hits = hits;
}
