//! Constants of convex hulls, cylinders, triangle meshes and GJK.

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
    /// The `geometry_offset` of a cylinder, which its half extents describe without any words.
    CYLINDER: u32 = NONE - 2;
    /// An edge or a face counts as perpendicular to GJK's normal within this slope, which is a few
    /// times that normal's error on a curved surface.
    LEVEL_SLOPE: f32 = 3e-3;
    /// The steps of Newton's method that refine the normal on a cylinder.
    REFINE_ITERATIONS: u32 = 3;
    /// The most that one of those steps turns the normal about either tangent, in radians.
    MAX_REFINE_TURN: f32 = 0.05;
    /// Near a cap's normal, the refined features must face each other to within this fraction of
    /// their distance and radius.
    CAP_REFINE_TOLERANCE: f32 = 2e-5;
    /// A cap that slopes by less than this keeps its contact points where they are on its rim, as
    /// its deepest point would wander with every tremor.
    FLAT_CAP_SLOPE: f32 = 1e-3;
    /// The points on a cap's rim that are clipped against a polygon.
    RIM_POINTS: u32 = 4;
    /// The same against another cap, where the chords between them stand for the rim.
    RIM_POINTS_ON_CAP: u32 = 12;
    /// A cylinder's line of contact may lie this fraction of its radius beside a face. It is above
    /// sin 1°, by which snapping to the face's normal can move the line.
    SIDE_SLACK: f32 = 0.02;
    /// A manifold with a cylinder is recycled until its bodies have turned against each other by
    /// this many radians. Rolling so far lifts a point by 1e-5 of the radius.
    CYLINDER_RECYCLE_MAX_ANGLE: f32 = 5e-3;
    /// A round shape is large if its radius is more than this many times the other shape's bounding
    /// radius. Its surface is then replaced by a flat patch.
    LARGE_RADIUS_RATIO: f32 = 2.0;
    /// How far a large surface may fall away from its patch, as a fraction of that bounding radius.
    PATCH_SAG: f32 = 0.002;
    /// 1 / (2 `PATCH_SAG`). Above this ratio of the radii, the patch under the small shape's centre
    /// covers all of that shape.
    FLAT_RADIUS_RATIO: f32 = 250.0;
}
