//! A parallel loop over links, in which each link writes the impulse of its constraint.

use std::ops::Range;

use rayon::prelude::*;

use crate::backend::cpu::common::MIN_TASK_LEN;
use crate::pipeline::constants::NONE;
use crate::pipeline::records::{LinkConstraint, WorldImpulse};

/// Calls `process` for each item, with the link of the same index. If it returns an impulse and the
/// link is solved, the impulse goes to the link's entry in `world_impulses`. With a `span`, only
/// the items in it are visited.
pub fn par_for_each_link<I>(
    items: I,
    link_constraints: &[LinkConstraint],
    span: Option<Range<usize>>,
    mut world_impulses: &mut [WorldImpulse],
    process: impl Fn(&LinkConstraint, I::Item) -> Option<WorldImpulse> + Sync + Send,
) where
    I: IntoParallelIterator<Iter: IndexedParallelIterator>,
{
    let items = items.into_par_iter();
    let span = span.unwrap_or(0..items.len());
    let items = items.take(span.end).skip(span.start);
    let link_constraints = &link_constraints[span];
    let constraint_of =
        |link: &LinkConstraint| (link.constraint != NONE).then_some(link.constraint as usize);
    // Constraint indices rise with link indices, so each chunk of links can borrow a disjoint slice
    // of the impulses. The slices are split off from the end.
    let mut chunks = Vec::from_iter(link_constraints.chunks(MIN_TASK_LEN).rev().map(|links| {
        let first = links.iter().find_map(constraint_of).unwrap_or(world_impulses.len());
        (links, first, world_impulses.split_off_mut(first..).unwrap_or_default())
    }));
    chunks.reverse();
    items.chunks(MIN_TASK_LEN).zip(chunks).for_each(|(items, (links, first, impulses))| {
        for (item, link) in items.into_iter().zip(links) {
            if let (Some(impulse), Some(index)) = (process(link, item), constraint_of(link)) {
                impulses[index - first] = impulse;
            }
        }
    });
}

/// The range that covers those of the sorted `links` that are `within` a range, counted from its
/// start.
pub fn span_of(links: &[u32], within: Range<usize>) -> Range<usize> {
    let position = |index: usize| links.partition_point(|&link| (link as usize) < index);
    let links = &links[position(within.start)..position(within.end)];
    links.first().zip(links.last()).map_or(0..0, |(&first, &last)| {
        first as usize - within.start..last as usize + 1 - within.start
    })
}
