//! The parallel loop that deals items to lanes.

use std::ops::{Index, Range};

use super::float::{LANES, each_lane};
use super::lanes::Lanes;
use crate::backend::cpu::common::tasks::{Items, Split, par_for_each_task};

/// The items that a kernel works on at once. Spare lanes repeat an item, and are not written back.
#[derive(Clone, Copy)]
pub struct Batch {
    indices: [usize; LANES],
    len: usize,
    /// Whether the items fill the lanes and are consecutive.
    is_run: bool,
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
                    return Some(Self { indices, len, is_run: i - indices[0] == LANES - 1 });
                }
            }
        }
        let last = indices[len.checked_sub(1)?];
        indices[len..].fill(last);
        Some(Self { indices, len, is_run: false })
    }

    #[inline(always)]
    fn run(first: usize) -> Self {
        Self { indices: each_lane(|lane| first + lane), len: LANES, is_run: true }
    }

    /// Each lane's element of `records`.
    #[inline(always)]
    pub fn of<'a, R, B>(&self, records: &'a B) -> Lanes<&'a R>
    where
        B: Index<Range<usize>, Output = [R]> + ?Sized,
    {
        if self.is_run {
            let run = &records[self.indices[0]..self.indices[0] + LANES];
            Lanes(each_lane(
                #[inline(always)]
                |lane| &run[lane],
            ))
        } else {
            Lanes(self.indices).map(
                #[inline(always)]
                |i| &records[i..i + 1][0],
            )
        }
    }

    /// The lane and the index of each item.
    #[inline(always)]
    pub fn items(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.len.min(LANES)).map(|lane| (lane, self.indices[lane]))
    }
}

/// Calls `kernel`, in parallel, with batches of those `items` that `is_wanted` accepts. It gets the
/// part of `outputs` that holds the batch.
///
/// A kernel that is `#[inline(always)]` is compiled once more for runs, whose records share one
/// address and one bounds check. Debug builds leave that out: without optimisation, the two copies
/// take half of a thread's stack.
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
            match batch {
                Some(batch) if batch.is_run => kernel(&Batch::run(batch.indices[0]), &mut outputs),
                Some(batch) => kernel(&batch, &mut outputs),
                None => return,
            }
        }
    });
}
