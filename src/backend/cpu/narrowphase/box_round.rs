//! Contacts between a box and a sphere or a capsule, from the closest point of the round shape's
//! core. The twin of `shaders/narrowphase/box_round.wgsl`.

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles, vec2};

use super::contact::Contact;
use crate::backend::cpu::geometry::convex_shape::ConvexShape;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::narrowphase::{LINE_CONTACT_FRACTION, SIN_ALIGNED};
use crate::pipeline::math::{largest_axis, saturate, sign_nonzero, signs_nonzero};

/// The points `center` + t · `half_axis`, for t in [−1, 1].
struct Segment {
    center: Vec3,
    half_axis: Vec3,
}

/// A direction from the box to the segment, and their separation along it.
struct Axis {
    normal: Vec3,
    gap: f32,
}

/// The contact with the round shape as A, so the normal points from it to the box.
pub fn collide(cuboid: &ConvexShape, rounded: &ConvexShape) -> Contact {
    let (half, to_box) = (cuboid.half, cuboid.axes.transpose());
    let world_half_axis = rounded.axes.y_axis * rounded.half.y;
    let core = Segment {
        center: to_box * (rounded.center - cuboid.center),
        half_axis: to_box * world_half_axis,
    };
    let mut t = core.closest_to_box(half);
    let outside = core.offset_from_box(t, half);
    let axis = match outside.length() {
        gap if gap < 1e-3 * rounded.radius => {
            // Every point inside the box is as close as any other, so take the middle one.
            let within = core.clip_to_box(half);
            if within.x < within.y {
                t = 0.5 * (within.x + within.y);
            }
            core.shallowest_axis(half)
        }
        gap => Axis { normal: outside / gap, gap },
    };

    // A capsule that lies on a face, or along an edge, gets a point at each end of the part that is
    // over the box. Its closest point can be just past the box's edge, so the range is extended to
    // include that.
    let is_tangent_axis = axis.normal.abs().cmplt(Vec3::splat(SIN_ALIGNED));
    let inside = core.clip_to_box(Vec3::select(is_tangent_axis, half, Vec3::splat(FAR)));
    let ends = vec2(inside.x.min(t), inside.y.max(t));
    let span = core.half_axis * (ends.y - ends.x);
    let snapped_normal = Vec3::select(is_tangent_axis, Vec3::ZERO, axis.normal).normalize();
    let min_length = LINE_CONTACT_FRACTION * rounded.radius;
    let lies_flat = match is_tangent_axis.bitmask().count_ones() {
        2 => true,
        1 => snapped_normal.cross(is_tangent_axis.into()).dot(span).abs() < min_length,
        _ => false,
    };
    if inside.y > inside.x && span.length() > min_length && lies_flat {
        let normal = -(cuboid.axes * snapped_normal);
        let surface = rounded.center + normal * rounded.radius;
        let gap = snapped_normal.dot(core.center) - snapped_normal.abs().dot(half) - rounded.radius;
        let gaps = gap + ends * snapped_normal.dot(core.half_axis);
        return Contact::two_points(
            normal,
            surface + world_half_axis * ends.x,
            surface + world_half_axis * ends.y,
            gaps,
        );
    }
    let normal = -(cuboid.axes * axis.normal);
    Contact::one_point(
        normal,
        rounded.center + normal * rounded.radius + world_half_axis * t,
        axis.gap - rounded.radius,
    )
}

impl Segment {
    /// The vector from the box's closest point to the segment's point t. Zero inside the box.
    fn offset_from_box(&self, t: f32, half: Vec3) -> Vec3 {
        let p = self.center + self.half_axis * t;
        p - p.clamp(-half, half)
    }

    /// For each axis, the t at which the segment's line crosses the plane at that coordinate.
    fn plane_crossings(&self, planes: Vec3) -> Vec3 {
        (planes - self.center)
            / (signs_nonzero(self.half_axis) * self.half_axis.abs().max(Vec3::splat(1e-12)))
    }

    /// The range of t inside a box. It is empty, with x > y, if the segment misses the box.
    fn clip_to_box(&self, half: Vec3) -> Vec2 {
        let (low, high) = (self.plane_crossings(-half), self.plane_crossings(half));
        vec2(low.min(high).max_element().max(-1.0), low.max(high).min_element().min(1.0))
    }

    /// The t of the segment's closest point to the box.
    fn closest_to_box(&self, half: Vec3) -> f32 {
        let slope = |t: f32| self.half_axis.dot(self.offset_from_box(t, half));
        let (mut before, mut after) = (-1.0_f32, 1.0_f32);
        for t in [-half, half].map(|planes| self.plane_crossings(planes).to_array()).as_flattened()
        {
            let t = t.clamp(-1.0, 1.0);
            if slope(t) < 0.0 {
                before = before.max(t);
            } else {
                after = after.min(t);
            }
        }
        let (falling, rising) = (slope(before), slope(after));
        before.lerp(after, saturate(-falling / (rising - falling).max(1e-30)))
    }

    /// SAT for a core that touches or enters the box, over the three face normals and the three
    /// cross products with its edges. A face wins a near tie.
    fn shallowest_axis(&self, half: Vec3) -> Axis {
        let extent = self.half_axis.abs();
        let face_gaps = self.center.abs() - half - extent;
        let lengths = (extent.yzx() * extent.yzx() + extent.zxy() * extent.zxy()).map(f32::sqrt);
        let scaled_gaps = self.half_axis.cross(self.center).abs()
            - half.yzx() * extent.zxy()
            - half.zxy() * extent.yzx();
        let is_skew = lengths.cmpgt(Vec3::splat(SIN_ALIGNED * extent.length()));
        let edge_gaps = Vec3::select(is_skew, scaled_gaps / lengths, Vec3::splat(-FAR));

        let (normal, gap) = match (face_gaps.max_element(), edge_gaps.max_element()) {
            (face, edge) if edge > face + 1e-3 * half.min_element() => {
                (largest_axis(edge_gaps).cross(self.half_axis).normalize(), edge)
            }
            (face, _) => (largest_axis(face_gaps), face),
        };
        Axis { normal: normal * sign_nonzero(normal.dot(self.center)), gap }
    }
}
