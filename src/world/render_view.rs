//! What the crate's own renderer and viewer need of a world.

use glam::{Vec3, Vec3Swizzles};

use super::store::body_set::Revision;
use super::{BodyHandle, World};
use crate::backend::device::Context;
use crate::backend::engine::BufferLocation;
use crate::backend::job::HostLists;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::records::Params;
use crate::{Body, Collider, Result};

/// A world's buffers, with its poses ready to draw.
pub struct RenderView<'a> {
    pub params: Params,
    pub lists: HostLists,
    pub revision: Revision,
    pub location: BufferLocation<'a>,
}

impl RenderView<'_> {
    /// A buffer's capacity in records. On the GPU only the device knows how many are live.
    pub fn capacity(&self, buffer: Buffer) -> u32 {
        let bytes = match self.location {
            BufferLocation::Device(gpu) => gpu.buffer(buffer).size() as usize,
            BufferLocation::Host(memory) => size_of_val(memory.column(buffer).words()),
        };
        (bytes / buffer.layout().size) as u32
    }
}

impl World {
    /// Queues the poses to draw, and returns the buffers. With no `blend`, each body is drawn where it is.
    pub(crate) fn render_view(&mut self, blend: Option<f32>) -> Result<RenderView<'_>> {
        let (params, lists) =
            (self.update_poses(blend, self.tiles.unwrap_or_default())?, self.host_lists());
        self.engine.start_all()?;
        let location = self.engine.location();
        Ok(RenderView { params, lists, revision: self.revision(), location })
    }

    /// The device, unless this is the CPU backend.
    pub(crate) fn context(&self) -> Option<Context> {
        self.engine.context().cloned()
    }

    pub(crate) fn revision(&self) -> Revision {
        self.body_set.revision()
    }

    /// How far from where it is a body is drawn.
    pub(crate) fn tile_offset(&self, slot: u32) -> Vec3 {
        self.tiles.unwrap_or_default().offset(self.body_set.bodies.world_of(slot))
    }

    /// The index of the world that is drawn nearest to a point, and how far from where it is.
    pub(crate) fn tile_at(&self, point: Vec3) -> (usize, Vec3) {
        let tiles = self.tiles.unwrap_or_default();
        let distance =
            |&world: &u32| (point - tiles.offset(world)).xz().distance(tiles.center).to_bits();
        let nearest = (0..self.world_count() as u32).min_by_key(distance).unwrap_or(0);
        (nearest as usize, tiles.offset(nearest))
    }

    pub(crate) fn body_at(&self, slot: u32) -> Option<BodyHandle> {
        self.body_set.live_body_handle(slot)
    }

    pub(crate) fn descriptions(&self) -> impl Iterator<Item = &Body> {
        self.bodies().map(|body| self.body_set.description(body.slot()))
    }

    /// Every collider, with its slot, its body's slot and its body's description.
    pub(crate) fn all_colliders(&self) -> impl Iterator<Item = ([u32; 2], &Body, &Collider)> {
        self.bodies().flat_map(|body| {
            let description = self.body_set.description(body.slot());
            let handles = self.body_set.colliders_of(body.slot());
            handles.zip(&description.colliders).map(move |(handle, collider)| {
                ([handle.key.slot, body.slot()], description, collider)
            })
        })
    }
}
