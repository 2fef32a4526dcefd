//! Looks a pair up in a sorted pair list, by binary search.
//!
//! The CPU twin of `shaders/broadphase/find_pair.wgsl`.

use crate::pipeline::flags::Features;
use crate::pipeline::records::{Pair, Params};

/// The index of `pair` in `list`. Resizing a collider can swap A and B, which must not be reported
/// as an exit and an enter, so a world with events also tries the swapped pair.
pub fn find_pair(list: &[Pair], pair: &Pair, params: &Params) -> Option<usize> {
    let search = |(a, b)| list.binary_search_by_key(&Pair { a, b, ..*pair }.key(), Pair::key).ok();
    search((pair.a, pair.b))
        .or_else(|| params.has(Features::EVENTS).then(|| search((pair.b, pair.a)))?)
}
