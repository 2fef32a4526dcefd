//! Finds the buffer that a shader means by a name: the simulation's own, or an upload of it.

use std::collections::{HashMap, HashSet};

use wgpu::BufferUsages as Usage;

use crate::backend::gpu::Context;
use crate::pipeline::buffers::{Buffer, with_headroom};
use crate::world::{BufferLocation, RenderView, Revision};
use crate::{Error, Result};

/// No record is larger, and a binding must hold one.
const MIN_BYTES: u64 = 1024;

pub struct Supply {
    context: Context,
    own: HashMap<&'static str, wgpu::Buffer>,
    /// Those of the simulation's buffers that have been uploaded for this frame.
    current: HashSet<Buffer>,
    /// Of the world whose cells have been uploaded. They change only with its bodies.
    geometry: Option<Revision>,
    pub bytes_uploaded: u64,
}

impl Supply {
    pub fn new(context: Context) -> Self {
        Self {
            context,
            own: HashMap::new(),
            current: HashSet::new(),
            geometry: None,
            bytes_uploaded: 0,
        }
    }

    /// Takes in the worlds' new state. With no reference, a world is its own.
    pub fn restock(
        &mut self,
        render_view: &RenderView,
        reference: Option<&RenderView>,
    ) -> Result<()> {
        self.current.clear();
        self.upload("params", &[render_view.params])?;
        self.own.remove("reference_poses");
        let poses = match reference.map(|reference| &reference.location) {
            Some(BufferLocation::Host(memory)) => {
                self.upload("uploaded_reference", &memory.poses)?
            }
            _ => self.get("poses", reference.unwrap_or(render_view))?,
        };
        self.own.insert("reference_poses", poses);
        Ok(())
    }

    pub fn get(&mut self, name: &str, render_view: &RenderView) -> Result<wgpu::Buffer> {
        let shared = Buffer::ALL.iter().find(|buffer| buffer.name() == name);
        match (shared, &render_view.location) {
            (Some(&buffer), _) if self.current.contains(&buffer) => self.own(name),
            // The simulation's copies of these lists are only as new as its last step.
            (Some(Buffer::Attractors), _) => {
                self.stock(Buffer::Attractors, &render_view.lists.attractors)
            }
            (Some(Buffer::Floaters), _) => {
                self.stock(Buffer::Floaters, &render_view.lists.floaters)
            }
            (Some(Buffer::Geometry), BufferLocation::Host(memory)) => {
                match self.geometry.replace(render_view.revision) {
                    Some(revision) if revision == render_view.revision => self.own(name),
                    _ => self.stock(Buffer::Geometry, &memory.geometry),
                }
            }
            (Some(&buffer), BufferLocation::Host(memory)) => {
                self.stock(buffer, memory.column(buffer).words())
            }
            (Some(&buffer), BufferLocation::Device(gpu)) => Ok(gpu.buffer(buffer)),
            (None, _) => self.own(name),
        }
    }

    fn stock<T: bytemuck::Pod>(&mut self, buffer: Buffer, records: &[T]) -> Result<wgpu::Buffer> {
        self.current.insert(buffer);
        self.upload(buffer.name(), records)
    }

    fn own(&self, name: &str) -> Result<wgpu::Buffer> {
        (self.own.get(name).cloned())
            .ok_or_else(|| Error::device(format_args!("no buffer is called `{name}`")))
    }

    pub fn upload<T: bytemuck::Pod>(
        &mut self,
        name: &'static str,
        records: &[T],
    ) -> Result<wgpu::Buffer> {
        let buffer = self.reserve(name, size_of_val(records))?;
        self.context.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(records));
        self.bytes_uploaded += size_of_val(records) as u64;
        Ok(buffer)
    }

    /// A buffer of at least this many bytes. If it has to grow, what it held is lost.
    pub fn reserve(&mut self, name: &'static str, bytes: usize) -> Result<wgpu::Buffer> {
        if let Some(buffer) = self.own.get(name).filter(|buffer| buffer.size() >= bytes as u64) {
            return Ok(buffer.clone());
        }
        let largest = self.context.largest_buffer() / MIN_BYTES * MIN_BYTES;
        if bytes as u64 > largest {
            let (need, have, adapter) = (bytes >> 20, largest >> 20, self.context.info().name);
            return Err(Error::Limit(format!(
                "drawing this world needs {need} MiB for its {name}, but the limit for a buffer on {adapter} is {have} MiB"
            )));
        }
        let size = (with_headroom(bytes) as u64).next_multiple_of(MIN_BYTES).min(largest);
        let usage = Usage::STORAGE | Usage::UNIFORM | Usage::COPY_DST | Usage::COPY_SRC;
        let buffer = self.context.buffer(name, size, usage);
        self.own.insert(name, buffer.clone());
        Ok(buffer)
    }
}
