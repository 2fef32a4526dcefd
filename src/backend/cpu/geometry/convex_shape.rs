//! The convex shape on which GJK and the narrowphase work, and small helpers for colliders. The
//! twin of `shaders/geometry/convex_shape.wgsl`.

use glam::{Mat3, Quat, Vec2, Vec3, vec2};

use super::storage::Hull;
use crate::pipeline::constants::geometry::CYLINDER;
use crate::pipeline::constants::narrowphase::{SMALL_BODY_RADII, SMALL_BODY_TRAVEL};
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::math::rotate;
use crate::pipeline::math::separation::min_large_radius;
use crate::pipeline::records::{Body, Collider, GeometryWord, State};

/// The solid that a convex shape's radius is added to.
#[derive(Clone, Copy)]
pub enum Core<'a> {
    /// A box, which is a point for a sphere and a segment along Y for a capsule.
    Box,
    /// A cylinder along Y, inscribed in the shape's box.
    Cylinder,
    Hull(Hull<'a>),
    /// A triangle, whose vertices are the columns of the shape's `axes`.
    Triangle,
}

/// All points within `radius` of a core, which is a box, a cylinder, a convex hull or a triangle.
#[derive(Clone, Copy)]
pub struct ConvexShape<'a> {
    pub center: Vec3,
    /// The rotation matrix. For a triangle, the columns are its three vertices instead.
    pub axes: Mat3,
    /// Half extents of the core's box. A cylinder or a hull lies within that box.
    pub half: Vec3,
    pub radius: f32,
    pub core: Core<'a>,
}

impl<'a> ConvexShape<'a> {
    /// A collider's shape at the given pose. A mesh counts as its bounding box.
    pub fn of(collider: &Collider, geometry: &'a [GeometryWord], center: Vec3, axes: Mat3) -> Self {
        let core = match Hull::of(collider, geometry) {
            Some(hull) => Core::Hull(hull),
            None if collider.geometry_offset == CYLINDER => Core::Cylinder,
            None => Core::Box,
        };
        Self { center, axes, half: collider.half_extents, radius: collider.radius, core }
    }

    pub fn is_cylinder(&self) -> bool {
        matches!(self.core, Core::Cylinder)
    }

    /// The radius of a sphere or a capsule, or the smaller one of a cylinder. Zero for any other
    /// shape.
    pub fn side_radius(&self) -> f32 {
        if self.is_cylinder() { self.half.x.min(self.half.z) } else { self.radius }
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

/// `ConvexShape::side_radius`, for a collider.
pub fn round_radius(collider: &Collider) -> f32 {
    let half = collider.half_extents;
    if collider.geometry_offset == CYLINDER { half.x.min(half.z) } else { collider.radius }
}

/// Whether `large` is round, and so large that `small` meets a flat patch of it.
pub fn is_much_larger(large: &Collider, small: &Collider) -> bool {
    round_radius(large) > min_large_radius(small.half_extents, small.bounding_radius)
}

pub fn has_large_shape(a: &Collider, b: &Collider) -> bool {
    is_much_larger(a, b) || is_much_larger(b, a)
}

/// The flags that decide what a collider may collide with: its body's, but with the collider's own
/// layer and trigger flag.
pub fn filter_flags(body: &Body, collider: &Collider) -> BodyFlags {
    (body.flags & BodyFlags::FILTER).difference(BodyFlags::LAYER) | collider.flags.filter()
}

/// The closest points of two segments with unit directions `a` and `b`: the (s, t) within
/// ±`half_lengths` that bring s · a closest to offset + t · b.
pub fn closest_on_segments(a: Vec3, b: Vec3, offset: Vec3, half_lengths: Vec2) -> Vec2 {
    let clamp_abs = |x: f32, limit: f32| x.max(-limit).min(limit);
    let (cosine, perpendicular) = (a.dot(b), a.cross(b));
    let unclamped = offset.cross(b).dot(perpendicular) / perpendicular.length_squared().max(1e-10);
    let t =
        clamp_abs(clamp_abs(unclamped, half_lengths.x) * cosine - offset.dot(b), half_lengths.y);
    vec2(clamp_abs(t * cosine + offset.dot(a), half_lengths.x), t)
}

/// The furthest travel in a step over which a collider of this bounding radius finds its contacts.
pub fn max_travel(bounding_radius: f32) -> f32 {
    bounding_radius.max((SMALL_BODY_RADII * bounding_radius).min(SMALL_BODY_TRAVEL))
}
