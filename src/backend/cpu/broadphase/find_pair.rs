//! Looks a pair up in a sorted pair list, by binary search.
//!
//! The CPU twin of `shaders/broadphase/find_pair.wgsl`.

use crate::pipeline::flags::Features;
use crate::pipeline::records::{Pair, Params};

/// The index of `pair` in `list`, as it is or swapped.
pub fn find_pair(list: &[Pair], pair: &Pair, params: &Params) -> Option<usize> {
    search(list, pair).or_else(|| find_swapped_pair(list, pair, params))
}

/// Resizing a collider can swap A and B, which must not be reported as an exit and an enter. So a
/// world with events also looks for the swapped pair.
pub fn find_swapped_pair(list: &[Pair], pair: &Pair, params: &Params) -> Option<usize> {
    params.has(Features::EVENTS).then(|| search(list, &Pair { a: pair.b, b: pair.a, ..*pair }))?
}

fn search(list: &[Pair], pair: &Pair) -> Option<usize> {
    list.binary_search_by_key(&pair.key(), Pair::key).ok()
}
