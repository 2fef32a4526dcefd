//! The CPU's counterpart of a compute dispatch.

use rayon::iter::plumbing::{Producer, ProducerCallback};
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

/// Like `par_for_each`, but if there is a `subset` of sorted indices, only for those. The other
/// items cost nothing.
pub fn par_for_each_in<I>(
    items: I,
    subset: Option<&[u32]>,
    kernel: impl Fn(usize, I::Item) + Sync + Send,
) where
    I: IntoParallelIterator<Iter: IndexedParallelIterator>,
{
    match subset {
        Some(indices) => items.into_par_iter().with_producer(Subset { indices, kernel: &kernel }),
        None => par_for_each(items, kernel),
    }
}

/// Visits some items of a rayon `Producer`, which can be split at any index in constant time.
struct Subset<'a, K> {
    indices: &'a [u32],
    kernel: &'a K,
}

impl<K: Sync> Subset<'_, K> {
    /// `items` starts at the index `first`.
    fn visit<P: Producer>(self, mut items: P, mut first: usize)
    where
        K: Fn(usize, P::Item),
    {
        let Self { indices, kernel } = self;
        if indices.len() >= 2 * MIN_TASK_LEN {
            let (low, high) = indices.split_at(indices.len() / 2);
            let middle = high[0] as usize;
            let (low_items, high_items) = items.split_at(middle - first);
            rayon::join(
                || Self { indices: low, kernel }.visit(low_items, first),
                || Self { indices: high, kernel }.visit(high_items, middle),
            );
            return;
        }
        for run in indices.chunk_by(|a, b| a + 1 == *b) {
            let start = run[0] as usize;
            let (run_items, rest) = items.split_at(start - first).1.split_at(run.len());
            (start..).zip(run_items.into_iter()).for_each(|(i, item)| kernel(i, item));
            (items, first) = (rest, start + run.len());
        }
    }
}

impl<T, K: Fn(usize, T) + Sync> ProducerCallback<T> for Subset<'_, K> {
    type Output = ();

    fn callback<P: Producer<Item = T>>(self, items: P) {
        self.visit(items, 0);
    }
}
