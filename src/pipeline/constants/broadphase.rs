//! Constants of the broadphase.

use crate::pipeline::wgsl::constants;

constants! {
    /// The number of values of a radix sort digit, and the most chunks that a list is cut into.
    RADIX: u32 = 256;
    /// Padding of the bounds that pairs are found from, as a share of the bounding radius.
    PADDING: f32 = 0.05;
    /// A strip is 2³ quanta wide and 2⁸ long.
    STRIP_WIDTH_BITS: u32 = 3;
    STRIP_LENGTH_BITS: u32 = 8;
    /// A collider lives on the finest level on which it spans less than this many quanta.
    LONGEST_SPAN: u32 = 16;
    /// Two such blocks share at most 2 × 3 × 3 strips, so this many meetings stand for at least 56 pairs.
    MEETINGS_PER_TALLY: u32 = 1024;
    PAIRS_PER_TALLY: u32 = 56;
    /// Each level is 2² times as coarse as the one before.
    LEVEL_BITS: u32 = 2;
    LEVELS: u32 = 16;
    /// Quantised coordinates stop here, so that their differences fit an i32.
    LAST_QUANTUM: f32 = 536_870_912.0;
    /// Strips wrap into buckets as z + 264 y + 1344 x. Modulo 256 that is z + 8 y + 64 x, so no
    /// two strips of one collider share a bucket.
    BUCKET_STRIDE_Y: u32 = 264;
    BUCKET_STRIDE_X: u32 = 1344;
}
