//! Constants of the broadphase. `shaders/broadphase/grid.wgsl` explains quanta, strips, levels and
//! buckets.

use crate::pipeline::wgsl::constants;

constants! {
    /// The number of values of one digit of the radix sort. It is also the workgroup size of the
    /// tiled scan and sort, and the most chunks that they cut a list into.
    RADIX: u32 = 256;
    /// The padding of a fat AABB, as a fraction of the collider's bounding radius.
    PADDING: f32 = 0.05;
    /// The most padding along an axis, as a fraction of the AABB's width there. A cube's is just
    /// within this.
    AXIS_PADDING: f32 = 0.044;
    /// About what a pair takes in all buffers but those of events and listed contacts. A memory budget is
    /// divided by it.
    BYTES_PER_PAIR: u32 = 720;
    /// The most entries that one GPU thread may test in the sweep, which keeps a dispatch well within
    /// a driver's watchdog, and within the 65,535 rounds after which old lavapipe ends a thread's loops.
    MAX_SWEEP_LENGTH: u32 = 16384;
    /// The sweep leaps over a run of static colliders with one key if it is longer than this.
    SHORT_STATIC_RUN: u32 = 8;
    /// Ranking a pair takes a look at each pair with the same collider A. Past this many, the pairs
    /// are sorted instead.
    MAX_RANKED_PAIRS: u32 = 1024;
    /// A strip is 2³ quanta wide in y and z.
    STRIP_WIDTH_BITS: u32 = 3;
    /// A strip is 2⁸ quanta long in x.
    STRIP_LENGTH_BITS: u32 = 8;
    /// A collider is listed on the finest level on which it spans less than this many quanta.
    MAX_SPAN: u32 = 16;
    /// A duplicate is an overlap found in a strip that does not own the pair. The sweep counts them
    /// in batches of this size, to notice early that there are too many pairs.
    DUPLICATE_BATCH_SIZE: u32 = 1024;
    /// Two AABBs share at most 2 × 3 × 3 strips, so a batch implies at least 1024 / 18 pairs.
    PAIRS_PER_DUPLICATE_BATCH: u32 = 56;
    /// Each level's quanta are 2² times as large as those of the level before.
    LEVEL_BITS: u32 = 2;
    /// The number of levels, which is enough for an AABB that spans all quantised coordinates.
    LEVELS: u32 = 16;
    /// Quantised coordinates are clamped to ±2²⁹, so that their differences fit an `i32`.
    MAX_QUANTA: f32 = 536_870_912.0;
    /// A strip's bucket is z + 264 y + 1344 x, modulo the number of buckets. Modulo 256 that is
    /// z + 8 y + 64 x, so no two strips of one collider share a bucket.
    BUCKET_STRIDE_Y: u32 = 264;
    BUCKET_STRIDE_X: u32 = 1344;
    /// 2³² over the golden ratio, whose multiples spread the worlds of a batch evenly over the grid.
    WORLD_HASH: u32 = 0x9e37_79b1;
}
