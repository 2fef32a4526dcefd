//! Divides a pass's items, and the buffers that it writes for them, among rayon's threads.

use std::ops::{Index, IndexMut, Range};
use std::slice;

use super::parallel::MIN_TASK_LEN;
use crate::pipeline::buffers::ActiveItems;

/// The indices of the items to visit, in rising order.
#[derive(Clone)]
pub enum Items<'a> {
    Range(Range<usize>),
    Listed(slice::Iter<'a, u32>),
}

impl<'a> Items<'a> {
    pub fn all(count: usize) -> Self {
        Self::Range(0..count)
    }

    /// The sorted `subset` if there is one, and else all of `count` items.
    pub fn subset_or_all(subset: Option<&'a [u32]>, count: usize) -> Self {
        subset.map_or(Self::all(count), |list| Self::Listed(list.iter()))
    }

    /// The bodies that a step must visit, out of `count`.
    pub fn bodies(active: &'a Option<ActiveItems>, count: usize) -> Self {
        Self::subset_or_all(active.as_ref().map(|active| &active.bodies[..]), count)
    }

    pub fn colliders(active: &'a Option<ActiveItems>, count: usize) -> Self {
        Self::subset_or_all(active.as_ref().map(|active| &active.colliders[..]), count)
    }

    pub fn pairs(active: &'a Option<ActiveItems>, count: usize) -> Self {
        Self::subset_or_all(active.as_ref().map(|active| &active.pairs[..]), count)
    }

    /// The two halves and the first index of the second, if both are worth a task.
    fn halves(&self) -> Option<(Self, Self, usize)> {
        match self {
            Self::Range(range) if range.len() >= 2 * MIN_TASK_LEN => {
                let middle = range.start + range.len() / 2;
                Some((Self::Range(range.start..middle), Self::Range(middle..range.end), middle))
            }
            Self::Listed(list) if list.len() >= 2 * MIN_TASK_LEN => {
                let (low, high) = list.as_slice().split_at(list.len() / 2);
                Some((Self::Listed(low.iter()), Self::Listed(high.iter()), high[0] as usize))
            }
            _ => None,
        }
    }
}

impl Iterator for Items<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        match self {
            Self::Range(range) => range.next(),
            Self::Listed(list) => list.next().map(|&i| i as usize),
        }
    }
}

/// What a pass writes, which can be divided between the items below an index and the others.
pub trait Split: Send + Sized {
    fn split_at(self, item: usize) -> (Self, Self);
}

/// A task's part of a buffer, indexed as the whole buffer is.
pub struct Window<'a, R> {
    first: usize,
    records: &'a mut [R],
}

impl<'a, R> Window<'a, R> {
    pub fn new(records: &'a mut [R]) -> Self {
        Self::starting_at(0, records)
    }

    /// For a buffer whose first record belongs to the item `first`.
    pub fn starting_at(first: usize, records: &'a mut [R]) -> Self {
        Self { first, records }
    }
}

impl<R> Index<usize> for Window<'_, R> {
    type Output = R;

    #[inline(always)]
    fn index(&self, i: usize) -> &R {
        &self.records[i - self.first]
    }
}

impl<R> Index<Range<usize>> for Window<'_, R> {
    type Output = [R];

    #[inline(always)]
    fn index(&self, range: Range<usize>) -> &[R] {
        &self.records[range.start - self.first..][..range.end - range.start]
    }
}

impl<R> IndexMut<usize> for Window<'_, R> {
    #[inline(always)]
    fn index_mut(&mut self, i: usize) -> &mut R {
        &mut self.records[i - self.first]
    }
}

impl<R: Send> Split for Window<'_, R> {
    /// An `item` beyond the end leaves the second part empty.
    fn split_at(self, item: usize) -> (Self, Self) {
        let (low, high) = self.records.split_at_mut((item - self.first).min(self.records.len()));
        let middle = self.first + low.len();
        (Self { first: self.first, records: low }, Self { first: middle, records: high })
    }
}

/// A task's part of a buffer that is indexed through a list. Each item of the list names one record
/// or none, and those records rise with the items.
pub struct SparseWindow<'a, R, I, F> {
    window: Window<'a, R>,
    items: &'a [I],
    record_of: F,
}

impl<'a, R, I, F: Fn(&I) -> Option<u32>> SparseWindow<'a, R, I, F> {
    pub fn new(records: &'a mut [R], items: &'a [I], record_of: F) -> Self {
        Self { window: Window::new(records), items, record_of }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, item: usize) -> Option<&mut R> {
        (self.record_of)(&self.items[item]).map(|record| &mut self.window[record as usize])
    }
}

impl<R: Send, I: Sync, F: Fn(&I) -> Option<u32> + Copy + Send> Split for SparseWindow<'_, R, I, F> {
    fn split_at(self, item: usize) -> (Self, Self) {
        let Self { window, items, record_of } = self;
        let first = items[item..].iter().find_map(record_of).map_or(usize::MAX, |i| i as usize);
        let (low, high) = window.split_at(first);
        (
            Self { window: low, items: &items[..item], record_of },
            Self { window: high, items, record_of },
        )
    }
}

macro_rules! split_tuple {
    ($($type:ident $name:ident),+) => {
        impl<$($type: Split),+> Split for ($($type,)+) {
            fn split_at(self, item: usize) -> (Self, Self) {
                let ($($name,)+) = self;
                $(let $name = $name.split_at(item);)+
                (($($name.0,)+), ($($name.1,)+))
            }
        }
    };
}

split_tuple!(A a, B b);
split_tuple!(A a, B b, C c);
split_tuple!(A a, B b, C c, D d);

/// Calls `task` with runs of the `items`, in parallel, and with their part of `outputs`.
pub fn par_for_each_task<O: Split>(items: Items, outputs: O, task: &(impl Fn(Items, O) + Sync)) {
    let Some((low, high, middle)) = items.halves() else { return task(items, outputs) };
    let (low_outputs, high_outputs) = outputs.split_at(middle);
    rayon::join(
        || par_for_each_task(low, low_outputs, task),
        || par_for_each_task(high, high_outputs, task),
    );
}

/// Calls `kernel` with each of the `items`, in parallel, and with the part of `outputs` that holds it.
pub fn par_for_each_item<O: Split>(
    items: Items,
    outputs: O,
    kernel: impl Fn(usize, &mut O) + Sync,
) {
    par_for_each_task(items, outputs, &|items, mut outputs| {
        items.for_each(|i| kernel(i, &mut outputs))
    });
}
