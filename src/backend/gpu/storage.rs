//! A world's buffers on the device: allocating, growing, writing and staging them.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use wgpu::BufferUsages as Usage;

use super::capacity::{ACTIVE_BLOCKS, Capacity, SCRATCH};
use super::forecast::Provision;
use crate::Result;
use crate::backend::device::{Context, Download, KernelName, TableTextures};
use crate::backend::engine::{Counters, DeviceBuffers, STEPS_IN_FLIGHT};
use crate::backend::job::Tables;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::records::{Capacities, Params};

/// A kernel, the bytes of its `dispatch` uniform, and its `source` and `destination`.
pub type BindGroupKey = (KernelName, Vec<u8>, [&'static str; 2]);

pub struct Storage {
    context: Context,
    /// The table's buffers, the GPU's own scratch buffers and the uniforms, by name.
    buffers: BTreeMap<&'static str, wgpu::Buffer>,
    pub textures: TableTextures,
    capacity: Capacity,
    /// Changing it needs no new plan.
    provision: Provision,
    /// Staging buffers to reuse, most recent first, so that a steady step allocates nothing.
    idle_staging: Vec<wgpu::Buffer>,
    /// Kept until a buffer is replaced. A plan changes whenever its hard islands do, and making its
    /// bind groups anew would cost the host more than the step costs a GPU.
    pub bind_groups: HashMap<BindGroupKey, wgpu::BindGroup>,
    pub counters: Counters,
}

/// The buffer behind the name of a shader's binding. A shader may view a buffer under another name
/// and type, and temporary lists that are never live at the same time share one buffer.
pub fn buffer_behind(binding: &str) -> &str {
    match binding.trim_start_matches("atomic_") {
        "found" | "islands" | "pulls" | "released" | "worklists" => "scratch",
        "grouped" => "body_pairs",
        "lane_bodies" => "scan_counts",
        "joint_words" => "joints",
        "wheel_words" => "wheels",
        "character_words" => "characters",
        name => name,
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        self.buffers.values().chain(&self.idle_staging).for_each(crate::platform::release);
    }
}

impl Storage {
    pub fn new(context: Context) -> Result<Self> {
        let uniform = |(name, size): (&'static str, usize)| {
            (name, context.buffer(name, size as u64, Usage::UNIFORM | Usage::COPY_DST))
        };
        let uniforms = [("params", size_of::<Params>()), ("capacities", size_of::<Capacities>())];
        let mut storage = Self {
            buffers: uniforms.map(uniform).into(),
            textures: TableTextures::new(&context),
            context,
            capacity: Capacity::default(),
            provision: Provision::default(),
            idle_staging: Vec::new(),
            bind_groups: HashMap::new(),
            counters: Counters::default(),
        };
        storage.allocate(Capacity::default(), |_| false)?;
        Ok(storage)
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    pub fn capacity(&self) -> Capacity {
        self.capacity
    }

    /// The buffer to bind to a shader's variable of this name.
    pub fn get(&self, binding: &str) -> &wgpu::Buffer {
        &self.buffers[buffer_behind(binding)]
    }

    /// Grows the buffers and keeps their contents. The copies are queued like any other work.
    pub fn grow(&mut self, capacity: Capacity) -> Result<()> {
        if self.capacity == capacity {
            return Ok(());
        }
        self.allocate(capacity, |name| !SCRATCH.contains(&name))
    }

    /// Grows the buffers for a step that will be redone with a new pair list. It writes all but the
    /// persistent ones anew, so only those are copied.
    pub fn grow_for_redo(&mut self, capacity: Capacity) -> Result<()> {
        self.allocate(capacity, |name| Buffer::PERSISTENT.iter().any(|kept| kept.name() == name))
    }

    fn allocate(&mut self, capacity: Capacity, is_kept: impl Fn(&str) -> bool) -> Result<()> {
        capacity.check(&self.context)?;
        let mut encoder = self.context.encoder();
        for (name, size) in capacity.sizes() {
            if self.buffers.get(name).is_none_or(|old| old.size() < size) {
                let mut usage = Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST;
                // Kernels that only read the status bind it as a uniform, to save a storage
                // binding.
                usage.set(Usage::UNIFORM, name == Buffer::Status.name());
                if name == ACTIVE_BLOCKS {
                    usage |= Usage::UNIFORM | Usage::INDIRECT;
                }
                self.bind_groups.clear();
                // A buffer that is not copied is dropped first, which lowers the peak.
                let old = self.buffers.remove(name).filter(|_| is_kept(name));
                let new = self.context.buffer(name, size, usage);
                self.counters.buffers_made += 1;
                if let Some(old) = old {
                    encoder.copy_buffer_to_buffer(&old, 0, &new, 0, old.size());
                }
                self.buffers.insert(name, new);
            }
        }
        self.context.queue.submit([encoder.finish()]);
        self.capacity = capacity;
        self.upload_capacities();
        Ok(())
    }

    pub fn provision(&self) -> Provision {
        self.provision
    }

    /// Changes what the next steps are given. The capacity must have room for their iterations.
    pub fn provide(&mut self, change: impl FnOnce(&mut Provision)) {
        let old = self.provision;
        change(&mut self.provision);
        if self.provision != old {
            self.upload_capacities();
        }
    }

    fn upload_capacities(&mut self) {
        let record = self.capacity.record(&self.provision);
        self.write("capacities", &[record]);
    }

    /// Overwrites the start of a buffer, after all the work that has been submitted.
    pub fn write<T: bytemuck::Pod>(&mut self, name: &str, records: &[T]) {
        self.write_at(name, 0, records);
    }

    /// The same from the record `first` on.
    pub fn write_at<T: bytemuck::Pod>(&mut self, name: &str, first: u32, records: &[T]) {
        if !records.is_empty() {
            let offset = u64::from(first) * size_of::<T>() as u64;
            self.context.queue.write_buffer(self.get(name), offset, bytemuck::cast_slice(records));
            self.counters.bytes_uploaded += size_of_val(records) as u64;
        }
    }

    /// Uploads the tables that have changed.
    pub fn write_tables(&mut self, tables: &Tables) {
        let generation = self.textures.generation;
        self.counters.bytes_uploaded += self.textures.update(&self.context, tables);
        if self.textures.generation != generation {
            self.bind_groups.clear();
        }
    }

    /// Records copies of these ranges of records, one after the other, into a staging buffer.
    pub fn stage(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        ranges: &[(Buffer, Range<usize>)],
    ) -> wgpu::Buffer {
        let bytes = |buffer: Buffer, records: usize| (records * buffer.layout().size) as u64;
        let total: u64 = ranges.iter().map(|(buffer, range)| bytes(*buffer, range.len())).sum();
        // An empty buffer cannot be mapped.
        let size = total.max(wgpu::COPY_BUFFER_ALIGNMENT);
        let staging = match self.idle_staging.iter().position(|idle| idle.size() == size) {
            Some(index) => self.idle_staging.remove(index),
            None => {
                self.counters.buffers_made += 1;
                self.context.staging_buffer(size)
            }
        };
        let mut filled = 0;
        for (buffer, range) in ranges.iter().filter(|(_, range)| !range.is_empty()) {
            let (start, size) = (bytes(*buffer, range.start), bytes(*buffer, range.len()));
            encoder.copy_buffer_to_buffer(self.get(buffer.name()), start, &staging, filled, size);
            filled += size;
        }
        self.counters.bytes_read_back += total;
        staging
    }

    /// Waits for a download, and returns the words of each of its staging buffers.
    pub fn receive(&mut self, download: Download) -> Result<Vec<Vec<u32>>> {
        let (words, staging): (_, Vec<_>) = download.finish(&self.context)?.into_iter().unzip();
        // A read of whole buffers has more than two staging buffers. Keeping those would double the
        // world's memory.
        if staging.len() <= 2 {
            self.idle_staging.splice(..0, staging);
        }
        // Enough for a step and a few reads in each frame that is in flight.
        self.idle_staging.truncate(4 * STEPS_IN_FLIGHT);
        Ok(words)
    }

    /// The name and the allocated bytes of each buffer.
    pub fn sizes(&self) -> Vec<(&'static str, u64)> {
        let buffers = self.buffers.iter().map(|(&name, buffer)| (name, buffer.size()));
        buffers.chain(self.textures.sizes()).collect()
    }
}

impl DeviceBuffers for Storage {
    fn buffer(&self, buffer: Buffer) -> wgpu::Buffer {
        self.get(buffer.name()).clone()
    }
}
