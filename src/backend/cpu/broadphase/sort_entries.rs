use rayon::slice::ParallelSliceMut;

use crate::pipeline::buffers::Memory;

/// Values rise along the unsorted list, so this is the order that a stable sort gives.
pub fn run(memory: &mut Memory) {
    let Memory { unsorted, sorted, .. } = memory;
    sorted.clone_from(unsorted);
    sorted.par_sort_unstable_by_key(|entry| u64::from(entry.key) << 32 | u64::from(entry.value));
}
