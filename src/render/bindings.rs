//! Resolves the name of a shader's binding to a GPU buffer.
//!
//! A world on the GPU lends its own buffers, so nothing is copied. For a world on the CPU, a buffer
//! is uploaded when a frame first binds it.

use std::collections::{HashMap, HashSet};

use wgpu::BufferUsages as Usage;

use crate::backend::device::{Context, TableTextures};
use crate::backend::engine::BufferLocation;
use crate::pipeline::buffers::{Buffer, with_headroom};
use crate::world::{RenderView, Revision};
use crate::{Error, Result};

/// The smallest buffer. A binding must hold at least one record, and no record is larger than this.
const MIN_BYTES: u64 = 1024;

/// The buffers that the drawing shaders can bind.
pub struct Bindings {
    context: Context,
    /// The renderer's buffers, by their names in the shaders.
    owned: HashMap<&'static str, wgpu::Buffer>,
    /// Like its lists, the simulation's own tables miss the edits since its last step.
    pub tables: TableTextures,
    /// The simulation's buffers that have already been uploaded for this frame.
    uploaded: HashSet<Buffer>,
    /// The revision of the world whose geometry was last uploaded. Geometry can be large and
    /// changes only with the set of bodies, so it is kept between frames.
    geometry_revision: Option<Revision>,
    /// A running total, by which tests check that a frame copies no bodies.
    pub bytes_uploaded: u64,
}

impl Bindings {
    pub fn new(context: Context) -> Self {
        Self {
            tables: TableTextures::new(&context),
            context,
            owned: HashMap::new(),
            uploaded: HashSet::new(),
            geometry_revision: None,
            bytes_uploaded: 0,
        }
    }

    /// Marks the last frame's uploads as stale, and binds `params` and `reference_poses`. With no
    /// reference, a world is compared with itself.
    pub fn begin_frame(
        &mut self,
        render_view: &RenderView,
        reference: Option<&RenderView>,
    ) -> Result<()> {
        self.uploaded.clear();
        self.upload("params", &[render_view.params])?;
        self.bytes_uploaded += self.tables.update(&self.context, &render_view.lists.tables);
        self.owned.remove("reference_poses");
        let poses = match reference.map(|reference| &reference.location) {
            Some(BufferLocation::Host(memory)) => {
                self.upload("uploaded_reference", &memory.poses)?
            }
            _ => self.get("poses", reference.unwrap_or(render_view))?,
        };
        self.owned.insert("reference_poses", poses);
        Ok(())
    }

    /// The buffer for a binding, which is uploaded first if need be.
    pub fn get(&mut self, name: &str, render_view: &RenderView) -> Result<wgpu::Buffer> {
        let simulation_buffer = Buffer::ALL.iter().find(|buffer| buffer.name() == name);
        match (simulation_buffer, &render_view.location) {
            (Some(&buffer), _) if self.uploaded.contains(&buffer) => self.get_owned(name),
            // The simulation's copies of these lists miss the edits since its last step.
            (Some(Buffer::Attractors), _) => {
                self.upload_for_frame(Buffer::Attractors, &render_view.lists.attractors)
            }
            (Some(Buffer::Floaters), _) => {
                self.upload_for_frame(Buffer::Floaters, &render_view.lists.floaters)
            }
            (Some(Buffer::Geometry), BufferLocation::Host(memory)) => {
                match self.geometry_revision.replace(render_view.revision) {
                    Some(revision) if revision == render_view.revision => self.get_owned(name),
                    _ => self.upload_for_frame(Buffer::Geometry, &memory.geometry),
                }
            }
            (Some(&buffer), BufferLocation::Host(memory)) => {
                self.upload_for_frame(buffer, memory.column(buffer).words())
            }
            (Some(&buffer), BufferLocation::Device(gpu)) => Ok(gpu.buffer(buffer)),
            (None, _) => self.get_owned(name),
        }
    }

    fn upload_for_frame<T: bytemuck::Pod>(
        &mut self,
        buffer: Buffer,
        records: &[T],
    ) -> Result<wgpu::Buffer> {
        self.uploaded.insert(buffer);
        self.upload(buffer.name(), records)
    }

    fn get_owned(&self, name: &str) -> Result<wgpu::Buffer> {
        (self.owned.get(name).cloned())
            .ok_or_else(|| Error::device(format_args!("no buffer is called `{name}`")))
    }

    /// Writes records to the renderer's buffer of this name, which grows to fit.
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

    /// The renderer's buffer of this name, with at least this size. Growing discards its contents.
    pub fn reserve(&mut self, name: &'static str, bytes: usize) -> Result<wgpu::Buffer> {
        if let Some(buffer) = self.owned.get(name).filter(|buffer| buffer.size() >= bytes as u64) {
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
        self.owned.insert(name, buffer.clone());
        Ok(buffer)
    }
}
