//! Sorts the broadphase's entries by key: by level, then by bucket, then along x.
//!
//! The GPU does this with the radix sort in `shaders/lists/`.

use crate::backend::cpu::common::counting_sort;
use crate::pipeline::buffers::{Column, Memory};
use crate::pipeline::records::{DispatchParams, KeyValue, Params};

/// Three digits cover a key.
const DIGIT_BITS: u32 = 11;

/// A radix sort. It is stable, as the GPU's is, which keeps static colliders last among equal keys.
pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory { unsorted_entries, sorted_entries, .. } = memory;
    sorted_entries.set_count(unsorted_entries.len());
    let mut spare = vec![KeyValue::default(); sorted_entries.len()];
    sort_by_digit(unsorted_entries, sorted_entries, 0);
    sort_by_digit(sorted_entries, &mut spare, 1);
    sort_by_digit(&spare, sorted_entries, 2);
}

fn sort_by_digit(entries: &[KeyValue], sorted: &mut [KeyValue], digit: u32) {
    let digit_of = |entry: &KeyValue| (entry.key >> (digit * DIGIT_BITS)) % (1 << DIGIT_BITS);
    counting_sort(entries.iter().copied(), digit_of, &mut [0; 1 << DIGIT_BITS], sorted);
}
