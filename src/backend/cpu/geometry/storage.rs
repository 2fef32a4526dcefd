//! Views of a convex hull or a triangle mesh in the geometry buffer.
//! `shaders/geometry/storage.wgsl` describes the layout.

use glam::Vec3;

use crate::pipeline::constants::geometry::{CYLINDER, FACE_SHIFT, VERTEX_COUNT_SHIFT};
use crate::pipeline::flags::ColliderFlags;
use crate::pipeline::records::{Collider, GeometryWord};

/// A convex hull: the buffer's words from the hull's first on.
#[derive(Clone, Copy)]
pub struct Hull<'a>(pub &'a [GeometryWord]);

impl<'a> Hull<'a> {
    pub fn of(collider: &Collider, geometry: &'a [GeometryWord]) -> Option<Self> {
        (collider.flags.contains(ColliderFlags::HULL) && collider.geometry_offset != CYLINDER)
            .then(|| Self(&geometry[collider.geometry_offset as usize..]))
    }

    /// One word per face: its normal, and a link to its vertices.
    pub fn faces(self) -> &'a [GeometryWord] {
        &self.0[1..][..(self.0[0].link >> FACE_SHIFT) as usize]
    }

    /// The face on the left of a half-edge.
    pub fn left_face(self, edge: &GeometryWord) -> &'a GeometryWord {
        &self.0[1 + (edge.link >> FACE_SHIFT) as usize]
    }

    /// The words that a link names: a face's vertices, or the half-edges that leave an edge's end.
    pub fn linked(self, word: &GeometryWord) -> &'a [GeometryWord] {
        let count = (word.link % (1 << FACE_SHIFT)) >> VERTEX_COUNT_SHIFT;
        &self.0[word.link as usize % (1 << VERTEX_COUNT_SHIFT)..][..count as usize]
    }
}

/// A triangle mesh, with its collider's scale. All points that it returns are unscaled.
#[derive(Clone, Copy)]
pub struct Mesh<'a> {
    geometry: &'a [GeometryWord],
    pub scale: Vec3,
}

impl<'a> Mesh<'a> {
    pub fn of(collider: &Collider, geometry: &'a [GeometryWord]) -> Option<Self> {
        let view = || Self {
            geometry: &geometry[collider.geometry_offset as usize..],
            scale: collider.scale,
        };
        collider.flags.contains(ColliderFlags::MESH).then(view)
    }

    pub fn triangle_count(self) -> u32 {
        self.geometry[0].link
    }

    /// Whether the mesh has no boundary edge, and so has an inside.
    pub fn is_closed(self) -> bool {
        self.geometry[1].link != 0
    }

    /// The minimum and maximum of a BVH node's AABB.
    #[inline]
    pub fn node_aabb(self, node: u32) -> [Vec3; 2] {
        [self.geometry[2 * node as usize].point, self.geometry[2 * node as usize + 1].point]
    }

    /// Vertex k of triangle t has the index 3t + k.
    pub fn vertex(self, index: u32) -> GeometryWord {
        self.geometry[(4 * self.triangle_count() + index) as usize]
    }

    pub fn is_mirrored(self) -> bool {
        self.scale.element_product() < 0.0
    }

    /// A triangle's vertices, counter-clockwise from the front even if the scale mirrors it. The
    /// indices after the last triangle give the triangles' vertex normals.
    #[inline]
    pub fn vertices(self, triangle: u32) -> [Vec3; 3] {
        let point = |k: u32| self.vertex(3 * triangle + k).point;
        let [a, b, c] = [point(0), point(1), point(2)];
        if self.is_mirrored() { [a, c, b] } else { [a, b, c] }
    }
}
