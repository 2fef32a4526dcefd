//! Overlap queries: counts the colliders that each convex shape overlaps, and lists as many as its
//! capacity allows.
//!
//! The CPU twin of `shaders/query/find_overlaps.wgsl`, which describes the layout of the results.

use super::search::QueryContext;
use crate::backend::cpu::common::par_for_each;
use crate::backend::cpu::geometry::raycast::mesh_contains;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::query::{MAX_CANDIDATES, UNFINISHED};
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let mut matches = std::mem::take(&mut memory.matches);
    let (mut remaining, search) = (&mut matches[..], QueryContext::of(memory));
    // Each query gets a slice of its own: one word for the count, and then its colliders.
    let lists = memory
        .queries
        .iter()
        .filter_map(|query| remaining.split_off_mut(..=query.match_capacity as usize));
    par_for_each((&memory.queries, lists.collect::<Vec<_>>()), |_, (query, list)| {
        list.fill(NONE);
        let (mut candidates, mut count) = (search.begin_query(query, 0.0), 0);
        candidates.traversal.restrict_to(query.root_node);
        for candidate in std::iter::from_fn(|| candidates.next(1.0)).take(MAX_CANDIDATES as usize) {
            // A shape that is wholly inside a mesh intersects none of its triangles.
            if candidate.intersects_any_piece()
                || mesh_contains(candidate.collider, candidate.geometry, candidate.origin)
            {
                count += 1;
                list.get_mut(count).into_iter().for_each(|slot| *slot = candidate.index);
            }
        }
        list[0] = if candidates.next(1.0).is_some() { UNFINISHED } else { count as u32 };
    });
    memory.matches = matches;
}
