//! A read of a backend's buffers, which is queued like any job and answered when its turn comes.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::layout::{Record, records_in};

/// Which records of a buffer to read.
#[derive(Debug)]
pub enum Selection {
    /// These ranges of records, one after the other.
    Ranges(Vec<Range<usize>>),
    /// All records that are in use. For some buffers only the device knows how many those are.
    Live,
}

/// What to read, and the place for the answer. The world and the backend share it.
#[derive(Debug)]
pub struct Readback {
    pub parts: Vec<(Buffer, Selection)>,
    /// The words of each part.
    answer: OnceLock<Vec<Vec<u32>>>,
}

impl Readback {
    /// Reads the records at these indices, in this order. Runs of neighbours are copied as one.
    pub fn of_records(buffer: Buffer, indices: impl IntoIterator<Item = u32>) -> Arc<Self> {
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for index in indices.into_iter().map(|index| index as usize) {
            match ranges.last_mut() {
                Some(range) if range.end == index => range.end += 1,
                _ => ranges.push(index..index + 1),
            }
        }
        Self::new(vec![(buffer, Selection::Ranges(ranges))])
    }

    pub fn of_range(buffer: Buffer, range: Range<usize>) -> Arc<Self> {
        Self::new(vec![(buffer, Selection::Ranges(vec![range]))])
    }

    /// Reads the status and the live records of these buffers. Manifolds bring their pairs along,
    /// because the GPU finds each manifold through its pair.
    pub fn of_buffers(buffers: &[Buffer]) -> Arc<Self> {
        let is_wanted = |buffer: &Buffer| match buffer {
            Buffer::Status => true,
            Buffer::Pairs if buffers.contains(&Buffer::Manifolds) => true,
            _ => buffers.contains(buffer),
        };
        let wanted = Buffer::ALL.iter().copied().filter(is_wanted);
        Self::new(wanted.map(|buffer| (buffer, Selection::Live)).collect())
    }

    fn new(parts: Vec<(Buffer, Selection)>) -> Arc<Self> {
        Arc::new(Self { parts, answer: OnceLock::new() })
    }

    pub fn answer(&self, words: Vec<Vec<u32>>) {
        // A read that is queued behind a step that overflows is only answered when it is run again.
        self.answer.set(words).expect("a read is answered once");
    }

    pub fn answer_from(&self, memory: &Memory) {
        let words_of = |(buffer, selection): &(Buffer, Selection)| match selection {
            Selection::Ranges(ranges) => memory.read(*buffer, ranges),
            Selection::Live => memory.column(*buffer).words().to_vec(),
        };
        self.answer(self.parts.iter().map(words_of).collect());
    }

    pub fn is_answered(&self) -> bool {
        self.answer.get().is_some()
    }

    /// The words that `of_range` asked for, once the read has been answered.
    pub fn words(&self) -> Option<&[u32]> {
        self.answer.get().map(|parts| &parts[0][..])
    }

    /// The records that `of_records` asked for, from the one at `first` on. There are none until
    /// the read has been answered.
    pub fn records<T: Record>(&self, first: usize) -> impl Iterator<Item = T> {
        let words =
            self.answer.get().map_or(&[][..], |parts| &parts[0][first * size_of::<T>() / 4..]);
        records_in(words)
    }

    /// The buffers that `of_buffers` asked for. All others are empty.
    pub fn to_memory(&self) -> Memory {
        let mut memory = Memory::default();
        for ((buffer, _), words) in self.parts.iter().zip(self.answer.get().into_iter().flatten()) {
            memory.set(*buffer, words);
        }
        memory
    }
}
