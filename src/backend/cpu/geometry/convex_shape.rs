//! The convex shape on which GJK and the narrowphase work, and small helpers for colliders. The
//! twin of `shaders/geometry/convex_shape.wgsl`.

use glam::{Mat3, Quat, Vec3};

use super::storage::Hull;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::math::rotate;
use crate::pipeline::records::{Body, Collider, GeometryWord, State};

/// The polytope that a convex shape's radius is added to.
#[derive(Clone, Copy)]
pub enum Core<'a> {
    /// A box, which is a point for a sphere and a segment along Y for a capsule.
    Box,
    Hull(Hull<'a>),
    /// A triangle, whose vertices are the columns of the shape's `axes`.
    Triangle,
}

/// All points within `radius` of a core, which is a box, a convex hull or a triangle.
#[derive(Clone, Copy)]
pub struct ConvexShape<'a> {
    pub center: Vec3,
    /// The rotation matrix. For a triangle, the columns are its three vertices instead.
    pub axes: Mat3,
    /// Half extents of the core's box. A hull lies within that box.
    pub half: Vec3,
    pub radius: f32,
    pub core: Core<'a>,
}

impl<'a> ConvexShape<'a> {
    /// A collider's shape at the given pose. A mesh counts as its bounding box.
    pub fn of(collider: &Collider, geometry: &'a [GeometryWord], center: Vec3, axes: Mat3) -> Self {
        let core = Hull::of(collider, geometry).map_or(Core::Box, Core::Hull);
        Self { center, axes, half: collider.half_extents, radius: collider.radius, core }
    }

    /// A triangle's vertices.
    pub fn vertices(&self) -> [Vec3; 3] {
        [self.axes.x_axis, self.axes.y_axis, self.axes.z_axis]
    }

    /// The unit normal of a triangle's front, from which its vertices run counter-clockwise.
    pub fn triangle_normal(&self) -> Vec3 {
        let [a, b, c] = self.vertices();
        (b - a).cross(c - a).normalize()
    }

    /// Half extents of an AABB around the shape. Not valid for a triangle.
    pub fn aabb_half_extents(&self) -> Vec3 {
        self.axes.abs() * self.half + self.radius
    }
}

/// A collider's centre relative to `origin`, and its rotation. A nearby origin keeps the precision
/// far from the world's.
pub fn collider_pose(collider: &Collider, state: &State, origin: Vec3) -> (Vec3, Quat) {
    (
        (state.position - origin) + rotate(state.rotation, collider.center),
        state.rotation * collider.rotation,
    )
}

/// The bounding radius of the core alone. Rotation moves a round shape's surface only as much as it
/// moves the core.
pub fn core_radius(collider: &Collider) -> f32 {
    collider.bounding_radius - collider.radius
}

/// The flags that decide what a collider may collide with: its body's, but with the collider's own
/// layer and trigger flag.
pub fn filter_flags(body: &Body, collider: &Collider) -> BodyFlags {
    (body.flags & BodyFlags::FILTER).difference(BodyFlags::LAYER) | collider.flags.filter()
}
