use rayon::slice::ParallelSliceMut;

use crate::pipeline::buffers::Memory;
use crate::pipeline::records::{DispatchParams, Params};

/// Values rise along the unsorted list, so this is the order that a stable sort gives.
pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory { unsorted_entries, sorted_entries, .. } = memory;
    sorted_entries.clone_from(unsorted_entries);
    sorted_entries
        .par_sort_unstable_by_key(|entry| u64::from(entry.key) << 32 | u64::from(entry.value));
}
