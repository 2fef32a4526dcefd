//! Constants of convex hulls, triangle meshes and GJK.

use super::NONE;
use crate::pipeline::wgsl::constants;

constants! {
    /// A hull's `GeometryWord::link` holds the start of a range below this bit, and the range's
    /// length from it on.
    VERTEX_COUNT_SHIFT: u32 = 12;
    /// From this bit on, a hull's link holds a face index.
    FACE_SHIFT: u32 = 20;
    /// The link of a mesh edge that is flat or concave, and so gives no contact normal of its own.
    INACTIVE_EDGE: u32 = NONE - 1;
    /// cos 40°. A smooth mesh's normals are not blended across a sharper crease.
    COS_CREASE: f32 = 0.766;
    /// The manifolds in a mesh batch. A batch is one thread's share of the triangles near a
    /// collider, and its contacts are merged by normal into this many manifolds.
    MESH_BATCH_SIZE: u32 = 4;
    /// The base-2 logarithm of a batch's nominal load. A collider that can cover many triangles
    /// gets several batches, each with a few times that many triangles.
    MESH_BATCH_LOAD_BITS: u32 = 7;
    /// The base-2 logarithm of the most batches that a pair can have.
    MAX_MESH_BATCH_BITS: u32 = 8;
    /// The iteration limit of GJK, and of a shape cast's conservative advancement.
    MAX_GJK_ITERATIONS: u32 = 32;
    /// A shape cast ends within this many metres of its goal. GJK treats distances that differ by
    /// less as equal.
    CAST_TOLERANCE: f32 = 5e-5;
}
