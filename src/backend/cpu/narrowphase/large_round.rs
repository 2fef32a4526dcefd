//! Contacts with a sphere, a capsule or a cylinder that is much larger than the other shape, whose
//! surface is replaced by a flat patch. Positions are relative to the small shape's centre.
//! `shaders/narrowphase/large_round.wgsl` has the method.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::backend::cpu::geometry::convex_shape::{
    ConvexShape, Core, collider_pose, is_much_larger, round_radius,
};
use crate::backend::cpu::geometry::refine::Separation;
use crate::pipeline::constants::geometry::{CYLINDER, LEVEL_SLOPE, PATCH_SAG};
use crate::pipeline::constants::narrowphase::SIN_ALIGNED;
use crate::pipeline::math::separation::Side;
use crate::pipeline::math::{any_perpendicular, largest_axis, sign_nonzero, signs_nonzero};

/// The radius of the sphere that stands for a cylinder's cap.
const CAP_RADIUS: f32 = 1e15;

/// The surface at `radius` from a segment.
pub struct LargeSurface {
    /// The segment's unit direction.
    axis: Vec3,
    pub half_length: f32,
    /// The pole is at `radius` from the segment's middle in this unit direction.
    pole_direction: Vec3,
    pub radius: f32,
    /// From the pole to the small shape's centre.
    from_pole: Vec3,
}

impl LargeSurface {
    /// The surface of `large` that `small` is over. A cylinder has one only away from its rims, and
    /// an elliptic cylinder only on its caps: see `side_box` for the rest. `axes` are those of
    /// `large`.
    pub fn under(small: Side, large: Side, axes: &Mat3) -> Option<Self> {
        if !is_much_larger(large.collider, small.collider) {
            return None;
        }
        let small_from = |origin| collider_pose(small.collider, small.state, origin).0;
        let center = collider_pose(large.collider, large.state, Vec3::ZERO).0;
        let (offset, half) = (small_from(center), large.collider.half_extents);
        let local = axes.transpose_mul_vec3(offset);
        let radius = round_radius(large.collider);
        if large.collider.geometry_offset == CYLINDER {
            // How far the small shape's centre is inside the side, and inside the nearer cap.
            let side_depth = (1.0 - (local.xz() / half.xz()).length()) * radius;
            let cap_depth = half.y - local.y.abs();
            if side_depth > cap_depth.max(small.collider.bounding_radius) {
                let normal = axes.y_axis * sign_nonzero(local.y);
                return Some(Self {
                    axis: axes.x_axis,
                    half_length: 0.0,
                    pole_direction: normal,
                    radius: CAP_RADIUS,
                    from_pole: small_from(center + normal * half.y),
                });
            } else if cap_depth <= small.collider.bounding_radius || half.x != half.z {
                return None;
            }
        }
        let radial = offset - axes.y_axis * local.y.clamp(-half.y, half.y);
        let pole_direction = largest_axis(radial.abs()) * signs_nonzero(radial);
        let from_pole = small_from(center + pole_direction * radius);
        Some(Self { axis: axes.y_axis, half_length: half.y, pole_direction, radius, from_pole })
    }

    /// The patch under `point`, as the top of a box. `size` is the small shape's bounding radius.
    pub fn patch_under(&self, point: Vec3, size: f32) -> ConvexShape<'static> {
        let &Self { axis, half_length, pole_direction, radius, from_pole } = self;
        let to_pole = pole_direction * radius;
        let along = (from_pole + point).dot(axis) + to_pole.dot(axis);
        let w = from_pole + point - axis * along.clamp(-half_length, half_length);
        let core_distance = (w + to_pole).length();
        let height = (w.dot(w) + 2.0 * w.dot(to_pole)) / (core_distance + radius);
        let up = if core_distance > 1e-3 * radius {
            (w + to_pole) / core_distance
        } else {
            pole_direction
        };

        let half_width = (2.0 * radius * PATCH_SAG * size).sqrt().min(2.0 * size);
        let (mut tangent, mut span) = (any_perpendicular(up), vec2(-half_width, half_width));
        let straight = axis - up * axis.dot(up);
        // Beside the segment, the surface is straight as far as the segment's ends.
        if along.abs() < half_length && straight.length() > SIN_ALIGNED {
            tangent = straight.normalize();
            span += vec2(-half_length, half_length) - along;
            span = span.clamp(Vec2::splat(-2.0 * size), Vec2::splat(2.0 * size));
        }
        ConvexShape {
            center: point - up * (height + size) + tangent * (0.5 * (span.x + span.y)),
            axes: Mat3::from_cols(tangent, up, tangent.cross(up)),
            half: vec3(0.5 * (span.y - span.x), size, half_width),
            radius: 0.0,
            core: Core::Box,
        }
    }
}

/// The point of `shape`'s core over which the patch goes, from GJK's result against the `large`
/// shape. On a cap that is nearly level, it is the large core's projection onto the cap.
pub fn touching_point(shape: &ConvexShape, large: &ConvexShape, closest: &Separation) -> Vec3 {
    if !shape.is_cylinder() || shape.axes.y_axis.cross(closest.normal).length() >= LEVEL_SLOPE {
        return closest.point;
    }
    let axis = large.axes.y_axis;
    let along = (closest.point - large.center).dot(axis).clamp(-large.half.y, large.half.y);
    let core = shape.axes.transpose_mul_vec3(large.center + axis * along);
    let on_cap = core.xz() / (core.xz() / shape.half.xz()).length().max(1.0);
    shape.axes * vec3(on_cap.x, sign_nonzero(core.y) * shape.half.y, on_cap.y)
}

/// The separation from a patch's top of a shape whose core is closest to it at `point`.
pub fn separation_from_patch(shape: &ConvexShape, patch: &ConvexShape, point: Vec3) -> Separation {
    let up = patch.axes.y_axis;
    let distance = (point - patch.center).dot(up) - patch.half.y - shape.radius;
    Separation { normal: -up, distance, point }
}

/// A box that stands in for a part of a large cylinder, with the cylinder's caps as its ends. Its top
/// is tangent to the side at `top`, with the normal `up`. It is cut off `reach` beyond the origin.
fn side_box(
    large: &ConvexShape,
    top: Vec3,
    up: Vec3,
    half_width: f32,
    reach: f32,
) -> ConvexShape<'static> {
    let axis = large.axes.y_axis;
    let span = (large.center.dot(axis) + vec2(-large.half.y, large.half.y))
        .clamp(Vec2::splat(-reach), Vec2::splat(reach));
    let half_depth = 0.5 * (reach + top.dot(up).max(0.0));
    ConvexShape {
        center: top - up * half_depth + axis * (0.5 * (span.x + span.y) - top.dot(axis)),
        axes: Mat3::from_cols(axis, up, axis.cross(up)),
        half: vec3(0.5 * (span.y - span.x), half_depth, half_width),
        radius: 0.0,
        core: Core::Box,
    }
}

/// The `side_box` under the origin, for a cylinder so large that its side is flat within `reach`.
pub fn flat_side(large: &ConvexShape, reach: f32) -> ConvexShape<'static> {
    let scaled = large.axes.transpose_mul_vec3(-large.center).xz() / large.half.xz();
    let f = scaled.length();
    let height = (f - 1.0) * f / (scaled / large.half.xz()).length().max(1e-15);
    let up = large.side_normal(Vec3::ZERO);
    side_box(large, -up * height, up, reach, reach)
}

/// The `side_box` whose top is the patch at `closest`, if that is on the side.
pub fn curved_side(
    small: &ConvexShape,
    large: &ConvexShape,
    closest: &Separation,
    size: f32,
    reach: f32,
) -> Option<ConvexShape<'static>> {
    let slope = closest.normal.dot(large.axes.y_axis);
    (slope.abs() < LEVEL_SLOPE).then(|| {
        let up = (large.axes.y_axis * slope - closest.normal).normalize();
        let top = closest.point + closest.normal * (closest.distance + small.radius);
        let half_width = large.rim_curvature(up).length() * (2.0 * PATCH_SAG * size).sqrt();
        side_box(large, top, up, half_width, reach)
    })
}
