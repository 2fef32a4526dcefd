//! Contacts between two boxes: the separating axis test (SAT), then face clipping or one point
//! between two edges. The twin of `shaders/narrowphase/box_box.wgsl`.

use glam::{Mat3, Vec3, Vec3Swizzles, vec2};

use super::clip::clip_faces;
use super::contact::Contact;
use crate::backend::cpu::geometry::convex_shape::{ConvexShape, closest_on_segments};
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::narrowphase::{COS_ALIGNED, GRAZING_OVERLAP, SIN_ALIGNED};
use crate::pipeline::math::{largest_axis, sign_nonzero, signs_nonzero};

/// An edge-edge axis, in A's frame: the direction of an edge of each box, and the separation along
/// their cross product.
struct EdgeAxis {
    edge_a: Vec3,
    edge_b: Vec3,
    gap: f32,
}

/// The contact of two boxes, if they are within `margin`. A zero margin means a trigger.
pub fn collide(a: &ConvexShape, b: &ConvexShape, margin: f32) -> Contact {
    let rotation = a.axes.transpose() * b.axes;
    let abs_rotation = rotation.abs();
    let offset = a.axes.transpose_mul_vec3(b.center - a.center);
    let gaps_a = offset.abs() - a.half - abs_rotation * b.half;
    let gaps_b = rotation.transpose_mul_vec3(offset).abs()
        - b.half
        - abs_rotation.transpose_mul_vec3(a.half);
    let face_gap = gaps_a.max(gaps_b).max_element();
    let mut edge_axis = EdgeAxis { edge_a: Vec3::ZERO, edge_b: Vec3::ZERO, gap: -FAR };
    for (k, p, q) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        edge_axis.test_edge_axes(
            rotation.col(k),
            offset,
            a.half,
            b.half[p] * abs_rotation.col(q) + b.half[q] * abs_rotation.col(p),
        );
    }
    if face_gap.max(edge_axis.gap) >= margin {
        return Contact::NONE;
    } else if margin == 0.0 {
        return Contact::one_point(Vec3::Y, a.center, face_gap);
    }

    // B's face wins a near tie with A's, and a face wins one with edges, so that rounding does not
    // pick the axis.
    let grazing_depth = GRAZING_OVERLAP.min(0.02 * a.half.min(b.half).min_element());
    let tie_margin = 0.1 * grazing_depth;
    let mut reference_is_a = gaps_a.max_element() > gaps_b.max_element() + tie_margin;
    let mut face = largest_axis(if reference_is_a { gaps_a } else { gaps_b });
    if edge_axis.gap > face_gap + tie_margin {
        let axis = edge_axis.edge_a.cross(edge_axis.edge_b).normalize();
        let normal = axis * sign_nonzero(axis.dot(offset));
        let (alignment_a, alignment_b) = (normal.abs(), rotation.transpose_mul_vec3(normal).abs());
        if alignment_a.max(alignment_b).max_element() < COS_ALIGNED {
            return edge_edge_contact(a, b, &edge_axis, normal, &rotation, offset);
        }
        reference_is_a = alignment_b.max_element() < COS_ALIGNED;
        face = largest_axis(if reference_is_a { alignment_a } else { alignment_b });
    }

    // Boxes that barely overlap across the reference face meet only along an edge, as at the seam
    // between two tiles. They get no contact, so that they do not catch.
    let gaps = if reference_is_a { gaps_a } else { gaps_b };
    if (gaps - FAR * face).max_element() > -grazing_depth {
        Contact::NONE
    } else if reference_is_a {
        clip_faces(a, b, face, margin, 0.02 * grazing_depth).flipped()
    } else {
        clip_faces(b, a, face, margin, 0.02 * grazing_depth)
    }
}

impl EdgeAxis {
    /// Tests the three axes (an edge of A) × `edge` at once, and keeps the best so far. `radii_b`
    /// is B's projected radius on each unnormalised axis. Nearly parallel edges are skipped.
    fn test_edge_axes(&mut self, edge: Vec3, offset: Vec3, half_a: Vec3, radii_b: Vec3) {
        let e = edge.abs();
        let sines = (e.yzx() * e.yzx() + e.zxy() * e.zxy()).map(f32::sqrt);
        let scaled_gaps =
            edge.cross(offset).abs() - half_a.yzx() * e.zxy() - half_a.zxy() * e.yzx() - radii_b;
        let gaps = Vec3::select(
            sines.cmpgt(Vec3::splat(SIN_ALIGNED)),
            scaled_gaps / sines,
            Vec3::splat(-FAR),
        );
        if gaps.max_element() > self.gap {
            *self = Self { edge_a: largest_axis(gaps), edge_b: edge, gap: gaps.max_element() };
        }
    }
}

/// The one contact point of an edge-edge axis: the closest point of A's supporting edge to B's.
fn edge_edge_contact(
    a: &ConvexShape,
    b: &ConvexShape,
    edge_axis: &EdgeAxis,
    normal: Vec3,
    rotation: &Mat3,
    offset: Vec3,
) -> Contact {
    let local_edge_b = largest_axis(rotation.transpose_mul_vec3(edge_axis.edge_b).abs());
    let midpoint_a = signs_nonzero(normal) * a.half * (1.0 - edge_axis.edge_a);
    let midpoint_b = offset
        - rotation
            * (signs_nonzero(rotation.transpose_mul_vec3(normal)) * b.half * (1.0 - local_edge_b));
    let half_lengths = vec2(a.half.dot(edge_axis.edge_a), b.half.dot(local_edge_b));
    let closest = closest_on_segments(
        edge_axis.edge_a,
        edge_axis.edge_b,
        midpoint_b - midpoint_a,
        half_lengths,
    );
    Contact::one_point(
        a.axes * normal,
        a.center + a.axes * (midpoint_a + edge_axis.edge_a * closest.x),
        edge_axis.gap,
    )
}
