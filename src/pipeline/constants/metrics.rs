//! How the reduction of the metrics is shared among threads.

use crate::pipeline::wgsl::constants;

constants! {
    /// The threads whose sums are combined into each record that the host reads.
    METRIC_GROUP_SIZE: u32 = 64;
}

/// Fewer would spend more on the threads' sums than on the bodies.
const MIN_BODIES_PER_THREAD: u32 = 16;
/// More would not fill a GPU any better, and the host would have more to read.
const MAX_GROUPS: u32 = 512;

/// The groups of threads that reduce a world of this many bodies.
pub fn metric_group_count(bodies: u32) -> u32 {
    bodies.div_ceil(MIN_BODIES_PER_THREAD * METRIC_GROUP_SIZE).clamp(1, MAX_GROUPS)
}
