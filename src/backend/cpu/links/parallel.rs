//! The parallel loops over links, in which each link writes the impulse of its constraint.

use crate::backend::cpu::common::tasks::{Items, SparseWindow, Window, par_for_each_task};
use crate::pipeline::constants::NONE;
use crate::pipeline::records::{LinkConstraint, WorldImpulse};

/// The entries of `world_impulses`, by link. A link that is not solved has none.
pub fn impulses_by_link<'a>(
    world_impulses: &'a mut [WorldImpulse],
    links: &'a [LinkConstraint],
) -> SparseWindow<'a, WorldImpulse, LinkConstraint, impl Fn(&LinkConstraint) -> Option<u32> + Copy>
{
    SparseWindow::new(world_impulses, links, |link: &LinkConstraint| {
        (link.constraint != NONE).then_some(link.constraint)
    })
}

/// The links from `first` up to `end`, or if there is a sorted `subset`, those of them that it has.
pub fn links_within(subset: Option<&[u32]>, first: usize, end: usize) -> Items<'_> {
    let Some(links) = subset else { return Items::Range(first..end) };
    let position = |index: usize| links.partition_point(|&link| (link as usize) < index);
    Items::Listed(links[position(first)..position(end)].iter())
}

/// Calls `process` with the index, the link and the state of each wheel, or only of those in the
/// `subset` of links. If it returns an impulse and the link is solved, the impulse goes to the
/// link's entry in `world_impulses`.
pub fn par_for_each_wheel<S: Send>(
    states: &mut [S],
    first_link: usize,
    links: &[LinkConstraint],
    subset: Option<&[u32]>,
    world_impulses: &mut [WorldImpulse],
    process: impl Fn(usize, &LinkConstraint, &mut S) -> Option<WorldImpulse> + Sync,
) {
    par_for_each_task(
        links_within(subset, first_link, first_link + states.len()),
        (Window::starting_at(first_link, states), impulses_by_link(world_impulses, links)),
        &|items, (mut states, mut impulses)| {
            for i in items {
                let impulse = process(i - first_link, &links[i], &mut states[i]);
                if let (Some(impulse), Some(entry)) = (impulse, impulses.get_mut(i)) {
                    *entry = impulse;
                }
            }
        },
    );
}
