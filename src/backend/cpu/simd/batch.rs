//! The parallel loop that deals items to lanes.

use std::ops::Index;

use super::float::LANES;
use super::lanes::Lanes;
use crate::backend::cpu::common::tasks::{Items, Split, par_for_each_task};

/// The items that a kernel works on at once. Spare lanes repeat an item, and are not written back.
#[derive(Clone, Copy)]
pub struct Batch {
    indices: Lanes<usize>,
    len: usize,
}

impl Batch {
    /// The next wanted items, if there are any.
    #[inline(always)]
    fn take(items: impl Iterator<Item = usize>, is_wanted: impl Fn(usize) -> bool) -> Option<Self> {
        let (mut indices, mut len) = ([0; LANES], 0);
        for i in items {
            if is_wanted(i) {
                indices[len] = i;
                len += 1;
                if len == LANES {
                    return Some(Self { indices: Lanes(indices), len });
                }
            }
        }
        let last = indices[len.checked_sub(1)?];
        indices[len..].fill(last);
        Some(Self { indices: Lanes(indices), len })
    }

    /// Each lane's element of `records`.
    #[inline(always)]
    pub fn of<'a, R>(&self, records: &'a (impl Index<usize, Output = R> + ?Sized)) -> Lanes<&'a R> {
        self.indices.map(|i| &records[i])
    }

    /// The lane and the index of each item.
    #[inline(always)]
    pub fn items(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.len.min(LANES)).map(|lane| (lane, self.indices.0[lane]))
    }
}

/// Calls `kernel`, in parallel, with batches of those `items` that `is_wanted` accepts. It gets the
/// part of `outputs` that holds the batch.
pub fn par_for_each_batch<O: Split>(
    items: Items,
    outputs: O,
    is_wanted: impl Fn(usize, &O) -> bool + Sync,
    kernel: impl Fn(&Batch, &mut O) + Sync,
) {
    par_for_each_task(items, outputs, &|mut items: Items, mut outputs| {
        loop {
            // Each kind of `Items` gets a loop of its own.
            let batch = match &mut items {
                Items::Range(range) => Batch::take(range, |i| is_wanted(i, &outputs)),
                Items::Listed(list) => {
                    Batch::take(list.map(|&i| i as usize), |i| is_wanted(i, &outputs))
                }
            };
            let Some(batch) = batch else { return };
            kernel(&batch, &mut outputs);
        }
    });
}
