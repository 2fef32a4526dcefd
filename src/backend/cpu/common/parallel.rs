//! The CPU's counterpart of a compute dispatch.

use rayon::prelude::*;

/// The fewest items that are worth handing to another thread.
pub const MIN_TASK_LEN: usize = 256;

/// Calls `kernel` with each index and item, in parallel. No item depends on another, so the result
/// does not depend on the number of threads.
pub fn par_for_each<I>(items: I, kernel: impl Fn(usize, I::Item) + Sync + Send)
where
    I: IntoParallelIterator<Iter: IndexedParallelIterator>,
{
    items
        .into_par_iter()
        .with_min_len(MIN_TASK_LEN)
        .enumerate()
        .for_each(|(i, item)| kernel(i, item));
}
