//! Sorts the broadphase's entries by key: by level, then by bucket, then along x.
//!
//! The GPU does this with the radix sort in `shaders/lists/`.

use rayon::slice::ParallelSliceMut;

use crate::pipeline::buffers::Memory;
use crate::pipeline::records::{DispatchParams, Params};

/// Ties are broken by collider. The unsorted entries are in the order of their colliders, so this
/// gives the same order as the GPU's stable sort.
pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory { unsorted_entries, sorted_entries, .. } = memory;
    sorted_entries.clone_from(unsorted_entries);
    sorted_entries
        .par_sort_unstable_by_key(|entry| u64::from(entry.key) << 32 | u64::from(entry.value));
}
