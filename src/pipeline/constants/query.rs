//! Constants of scene queries.

use super::NONE;
use crate::pipeline::wgsl::constants;

constants! {
    /// Where the world's origin lies on the curve of the queries' tree: far from its main folds.
    CURVE_MIDDLE: u32 = 0x5555;
    /// An overlap that has more colliders to try is shared out among threads.
    MAX_CANDIDATES: u32 = 64;
    /// In place of an overlap's count or a hit's collider: the search did not come to its end.
    UNFINISHED: u32 = NONE - 1;
}
