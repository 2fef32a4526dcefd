use glam::Vec3;

use crate::backend::cpu::has;
use crate::pipeline::constants::{CORNER_COUNT_SHIFT, FACE_SHIFT, HULL, MESH};
use crate::pipeline::records::{Cell, Collider};

/// The cells from a hull's first on.
#[derive(Clone, Copy)]
pub struct Hull<'a>(pub &'a [Cell]);

impl<'a> Hull<'a> {
    pub fn of(collider: &Collider, cells: &'a [Cell]) -> Option<Self> {
        has(collider.flags, HULL).then(|| Self(&cells[collider.geometry as usize..]))
    }

    pub fn faces(self) -> &'a [Cell] {
        &self.0[1..][..(self.0[0].link >> FACE_SHIFT) as usize]
    }

    pub fn left_of(self, spoke: &Cell) -> &'a Cell {
        &self.0[1 + (spoke.link >> FACE_SHIFT) as usize]
    }

    /// A face's corners, or the spokes at the end of a spoke.
    pub fn linked(self, cell: &Cell) -> &'a [Cell] {
        let count = (cell.link % (1 << FACE_SHIFT)) >> CORNER_COUNT_SHIFT;
        &self.0[cell.link as usize % (1 << CORNER_COUNT_SHIFT)..][..count as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Mesh<'a> {
    cells: &'a [Cell],
    pub scale: Vec3,
}

impl<'a> Mesh<'a> {
    pub fn of(collider: &Collider, cells: &'a [Cell]) -> Option<Self> {
        let own = || Self { cells: &cells[collider.geometry as usize..], scale: collider.scale };
        has(collider.flags, MESH).then(own)
    }

    pub fn triangle_count(self) -> u32 {
        self.cells[0].link
    }

    pub fn is_closed(self) -> bool {
        self.cells[1].link != 0
    }

    pub fn node(self, node: u32) -> [Vec3; 2] {
        [0, 1].map(|k| self.cells[2 * node as usize + k].point)
    }

    pub fn corner(self, corner: u32) -> Cell {
        self.cells[(4 * self.triangle_count() + corner) as usize]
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
