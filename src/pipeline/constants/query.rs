//! Constants of scene queries.

use super::NONE;
use crate::pipeline::wgsl::constants;

constants! {
    /// The coordinate of the world's origin on each 16-bit axis of the BVH's Hilbert curve. A third
    /// of the way along is far from the curve's coarsest splits, which would cut a scene apart.
    HILBERT_ORIGIN: u32 = 0x5555;
    /// The most colliders that one thread tests for an overlap query. The host splits a query that
    /// has more among subtrees of the BVH.
    MAX_CANDIDATES: u32 = 64;
    /// In place of an overlap's count or a hit's collider: the search was cut short, by
    /// `MAX_CANDIDATES` or by a driver's limit on loops.
    UNFINISHED: u32 = NONE - 1;
}
