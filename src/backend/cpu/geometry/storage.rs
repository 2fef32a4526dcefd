use glam::Vec3;

use crate::pipeline::constants::geometry::{CORNER_COUNT_SHIFT, FACE_SHIFT};
use crate::pipeline::flags::ColliderFlags;
use crate::pipeline::records::{Collider, GeometryWord};

/// The cells from a hull's first on.
#[derive(Clone, Copy)]
pub struct Hull<'a>(pub &'a [GeometryWord]);

impl<'a> Hull<'a> {
    pub fn of(collider: &Collider, geometry: &'a [GeometryWord]) -> Option<Self> {
        collider
            .flags
            .contains(ColliderFlags::HULL)
            .then(|| Self(&geometry[collider.geometry_offset as usize..]))
    }

    pub fn faces(self) -> &'a [GeometryWord] {
        &self.0[1..][..(self.0[0].link >> FACE_SHIFT) as usize]
    }

    pub fn left_of(self, spoke: &GeometryWord) -> &'a GeometryWord {
        &self.0[1 + (spoke.link >> FACE_SHIFT) as usize]
    }

    /// A face's corners, or the spokes at the end of a spoke.
    pub fn linked(self, cell: &GeometryWord) -> &'a [GeometryWord] {
        let count = (cell.link % (1 << FACE_SHIFT)) >> CORNER_COUNT_SHIFT;
        &self.0[cell.link as usize % (1 << CORNER_COUNT_SHIFT)..][..count as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Mesh<'a> {
    geometry: &'a [GeometryWord],
    pub scale: Vec3,
}

impl<'a> Mesh<'a> {
    pub fn of(collider: &Collider, geometry: &'a [GeometryWord]) -> Option<Self> {
        let own = || Self {
            geometry: &geometry[collider.geometry_offset as usize..],
            scale: collider.scale,
        };
        collider.flags.contains(ColliderFlags::MESH).then(own)
    }

    pub fn triangle_count(self) -> u32 {
        self.geometry[0].link
    }

    pub fn is_closed(self) -> bool {
        self.geometry[1].link != 0
    }

    pub fn node(self, node: u32) -> [Vec3; 2] {
        [0, 1].map(|k| self.geometry[2 * node as usize + k].point)
    }

    pub fn corner(self, corner: u32) -> GeometryWord {
        self.geometry[(4 * self.triangle_count() + corner) as usize]
    }

    pub fn is_mirrored(self) -> bool {
        self.scale.element_product() < 0.0
    }

    /// Counter-clockwise from the front. Past the last triangle come their normals.
    pub fn corners(self, triangle: u32) -> [Vec3; 3] {
        let order = if self.is_mirrored() { [0, 2, 1] } else { [0, 1, 2] };
        order.map(|k| self.corner(3 * triangle + k).point)
    }
}
