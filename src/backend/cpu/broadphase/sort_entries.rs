//! Sorts the broadphase's entries by key: by level, then by bucket, then along x.
//!
//! The GPU does this with the radix sort in `shaders/lists/`.

use rayon::slice::ParallelSliceMut;

use crate::pipeline::buffers::Memory;
use crate::pipeline::records::{DispatchParams, Params};

/// The sort is stable, as the GPU's is, which keeps static colliders last among equal keys.
pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory { unsorted_entries, sorted_entries, .. } = memory;
    sorted_entries.clone_from(unsorted_entries);
    sorted_entries.par_sort_by_key(|entry| entry.key);
}
