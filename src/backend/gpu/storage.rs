//! The buffers on the device.

use std::collections::BTreeMap;
use std::ops::Range;

use wgpu::BufferUsages as Usage;

use super::context::Fetch;
use super::{Capacity, Context};
use crate::Result;
use crate::backend::engine::{Counters, STEPS_IN_FLIGHT};
use crate::pipeline::buffers::Buffer;
use crate::pipeline::records::{Capacities, Manifold, Pair, Params};

pub struct Storage {
    context: Context,
    buffers: BTreeMap<&'static str, wgpu::Buffer>,
    capacity: Option<Capacity>,
    idle_staging: Vec<wgpu::Buffer>,
    pub counters: Counters,
}

impl Storage {
    pub fn new(context: Context) -> Self {
        let uniform = |(name, size): (&'static str, usize)| {
            (name, context.buffer(name, size as u64, Usage::UNIFORM | Usage::COPY_DST))
        };
        let buffers = [("params", size_of::<Params>()), ("capacities", size_of::<Capacities>())]
            .map(uniform)
            .into();
        Self {
            context,
            buffers,
            capacity: None,
            idle_staging: Vec::new(),
            counters: Counters::default(),
        }
    }

    pub fn capacity(&self) -> Capacity {
        self.capacity.unwrap_or_default()
    }

    /// The buffer that a shader means by `name`. Scratch that is never live at the same time shares
    /// one buffer.
    pub fn get(&self, name: &str) -> &wgpu::Buffer {
        &self.buffers[match name.trim_start_matches("atomic_") {
            "found" | "released" | "worklists" => "scratch",
            "joint_words" => "joints",
            "wheel_words" => "wheels",
            "character_words" => "characters",
            "grouped" => "body_pairs",
            name => name,
        }]
    }

    /// Grows the buffers and keeps what they hold. The copies are queued like any other work.
    pub fn grow(&mut self, capacity: Capacity) -> Result<()> {
        if self.capacity == Some(capacity) {
            return Ok(());
        }
        capacity.check(&self.context)?;
        let mut encoder = self.context.encoder();
        for (name, size) in capacity.sizes() {
            if self.buffers.get(name).is_none_or(|old| old.size() < size) {
                let uniform =
                    if name == Buffer::Status.name() { Usage::UNIFORM } else { Usage::empty() };
                let new = self.context.buffer(
                    name,
                    size,
                    Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST | uniform,
                );
                self.counters.buffers_made += 1;
                if let Some(old) = self.buffers.insert(name, new.clone()) {
                    encoder.copy_buffer_to_buffer(&old, 0, &new, 0, old.size());
                }
            }
        }
        self.context.queue.submit([encoder.finish()]);
        self.write("capacities", &[capacity.room(self.context.largest_buffer())]);
        self.capacity = Some(capacity);
        Ok(())
    }

    /// Overwrites the start of a buffer, after all the work that has been submitted.
    pub fn write<T: bytemuck::Pod>(&mut self, name: &str, records: &[T]) {
        self.write_at(name, 0, records);
    }

    pub fn write_at<T: bytemuck::Pod>(&mut self, name: &str, first: u32, records: &[T]) {
        if !records.is_empty() {
            let offset = u64::from(first) * size_of::<T>() as u64;
            self.context.queue.write_buffer(self.get(name), offset, bytemuck::cast_slice(records));
            self.counters.bytes_uploaded += size_of_val(records) as u64;
        }
    }

    /// Starts to fetch ranges of records, joined, after the commands in `encoder`.
    pub fn fetch(
        &mut self,
        mut encoder: wgpu::CommandEncoder,
        parts: &[(Buffer, Range<usize>)],
    ) -> Fetch {
        let bytes = |buffer: Buffer, records: usize| (records * buffer.layout().size) as u64;
        let total = parts.iter().map(|(buffer, range)| bytes(*buffer, range.len())).sum();
        let staging = match self.idle_staging.iter().position(|idle| idle.size() == total) {
            Some(index) => self.idle_staging.remove(index),
            None => {
                self.counters.buffers_made += 1;
                self.context.staging_buffer(total)
            }
        };
        let mut filled = 0;
        for (buffer, range) in parts.iter().filter(|(_, range)| !range.is_empty()) {
            let size = bytes(*buffer, range.len());
            encoder.copy_buffer_to_buffer(
                self.get(buffer.name()),
                bytes(*buffer, range.start),
                &staging,
                filled,
                size,
            );
            filled += size;
        }
        self.counters.bytes_read_back += total;
        self.context.submit_and_fetch(encoder, staging)
    }

    /// Waits for a fetch. Its staging buffer is kept for the next of that size.
    pub fn receive(&mut self, fetch: Fetch) -> Result<Vec<u32>> {
        let (words, staging) = fetch.finish(&self.context)?;
        self.idle_staging.insert(0, staging);
        self.idle_staging.truncate(2 * STEPS_IN_FLIGHT);
        Ok(words)
    }

    /// Waits for the device, then returns these ranges of records, joined.
    pub fn read(&mut self, buffer: Buffer, ranges: &[Range<usize>]) -> Result<Vec<u32>> {
        if ranges.iter().all(Range::is_empty) {
            return Ok(Vec::new());
        }
        let parts: Vec<_> = ranges.iter().map(|range| (buffer, range.clone())).collect();
        let fetch = self.fetch(self.context.encoder(), &parts);
        self.counters.waits += 1;
        self.receive(fetch)
    }

    /// The manifolds of these ranges of pairs, from whichever slots they are in.
    pub fn read_manifolds(&mut self, ranges: &[Range<usize>]) -> Result<Vec<u32>> {
        let pairs = self.read(Buffer::Pairs, ranges)?;
        let pairs =
            bytemuck::cast_slice::<u32, Pair>(&pairs).iter().zip(ranges.iter().cloned().flatten());
        let slots: Vec<usize> = pairs.map(|(pair, index)| pair.slot as usize ^ index).collect();
        let used = 0..slots.iter().max().map_or(0, |last| last + 1);
        let (words, stride) = (self.read(Buffer::Manifolds, &[used])?, size_of::<Manifold>() / 4);
        Ok(slots.iter().flat_map(|slot| &words[slot * stride..][..stride]).copied().collect())
    }

    pub fn sizes(&self) -> Vec<(&'static str, u64)> {
        self.buffers.iter().map(|(&name, buffer)| (name, buffer.size())).collect()
    }
}
