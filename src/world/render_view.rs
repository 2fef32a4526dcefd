//! What the crate's own renderer and viewer need of a world.

use std::any::Any;

use super::store::body_set::Revision;
use super::{BodyHandle, World};
use crate::backend::cpu::Cpu;
use crate::backend::gpu::{Context, Gpu};
use crate::backend::job::HostLists;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::records::Params;
use crate::{Body, Collider, Error, Result};

pub enum BufferLocation<'a> {
    Device(&'a Gpu),
    Host(&'a Memory),
}

/// A world's buffers, with its poses ready to draw.
pub struct RenderView<'a> {
    pub params: Params,
    pub lists: HostLists,
    pub revision: Revision,
    pub location: BufferLocation<'a>,
}

impl RenderView<'_> {
    /// The most records that a buffer may hold. How many it does hold, only the device knows.
    pub fn room(&self, buffer: Buffer) -> u32 {
        let bytes = match self.location {
            BufferLocation::Device(gpu) => gpu.buffer(buffer).size() as usize,
            BufferLocation::Host(memory) => size_of_val(memory.column(buffer).words()),
        };
        (bytes / buffer.layout().size) as u32
    }
}

impl World {
    /// With no `blend`, no pose is interpolated or extrapolated.
    pub(crate) fn render_view(&mut self, blend: Option<f32>) -> Result<RenderView<'_>> {
        let (params, lists) = (self.update_poses(blend)?, self.body_set.lists());
        let engine: &dyn Any = self.engine.as_ref();
        let location = (engine.downcast_ref().map(BufferLocation::Device))
            .or_else(|| engine.downcast_ref().map(|cpu: &Cpu| BufferLocation::Host(cpu.buffers())))
            .ok_or(Error::device("this backend cannot be drawn"))?;
        Ok(RenderView { params, lists, revision: self.revision(), location })
    }

    /// The device, unless this is the CPU backend.
    pub(crate) fn context(&self) -> Option<Context> {
        let engine: &dyn Any = self.engine.as_ref();
        engine.downcast_ref().map(Gpu::context)
    }

    pub(crate) fn revision(&self) -> Revision {
        self.body_set.revision()
    }

    pub(crate) fn body_at(&self, slot: u32) -> Option<BodyHandle> {
        self.body_set.live_body_handle(slot)
    }

    pub(crate) fn description(&self, body: BodyHandle) -> Result<&Body> {
        Ok(self.body_set.description(self.body_set.slot_of(body)?))
    }

    pub(crate) fn descriptions(&self) -> impl Iterator<Item = &Body> {
        self.bodies().map(|body| self.body_set.description(body.slot()))
    }

    /// Each with its slot and its body.
    pub(crate) fn all_colliders(&self) -> impl Iterator<Item = (u32, &Body, &Collider)> {
        self.bodies().flat_map(|body| {
            let own = self.body_set.description(body.slot());
            let handles = self.body_set.colliders_of(body.slot());
            handles
                .zip(&own.colliders)
                .map(move |(handle, collider)| (handle.key.slot, own, collider))
        })
    }
}
