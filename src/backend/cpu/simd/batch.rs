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
            let mut batch = Batch { indices: Lanes([0; LANES]), len: 0 };
            while batch.len < LANES
                && let Some(i) = items.next()
            {
                batch.indices.0[batch.len] = i;
                batch.len += usize::from(is_wanted(i, &outputs));
            }
            if batch.len == 0 {
                return;
            } else if batch.len < LANES {
                let first = batch.indices.0[0];
                batch.indices.0[batch.len..].fill(first);
            }
            kernel(&batch, &mut outputs);
        }
    });
}
