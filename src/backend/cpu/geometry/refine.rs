//! Makes GJK's result exact for a pair with a cylinder, by Newton's method on the closest features.
//! `shaders/geometry/refine.wgsl` has the method.

use glam::{Vec2, Vec2Swizzles, Vec3, vec2};

use super::convex_shape::{ConvexShape, closest_on_segments};
use crate::pipeline::constants::geometry::{
    CAP_REFINE_TOLERANCE, LEVEL_SLOPE, MAX_REFINE_TURN, REFINE_ITERATIONS,
};
use crate::pipeline::constants::narrowphase::SIN_ALIGNED;
use crate::pipeline::math::{any_perpendicular, sign_nonzero};

/// The best separating axis of two shapes, and their distance along it.
#[derive(Clone, Copy, Default)]
pub struct Separation {
    /// The unit normal, from A to B.
    pub normal: Vec3,
    /// Signed distance in metres, negative for an overlap.
    pub distance: f32,
    /// The witness point: the point of A's core that is closest to B.
    pub point: Vec3,
}

/// The vertex or the edge of a core that is furthest in some direction. A cylinder's is a part of
/// its axis, to which `rim_offset` is to be added.
struct Feature {
    /// A vertex, or the middle of an edge.
    point: Vec3,
    /// The edge's unit direction, or zero for a vertex.
    direction: Vec3,
    /// Zero for a vertex.
    half_length: f32,
    /// A cylinder's cap is level to within `LEVEL_SLOPE`.
    is_cap: bool,
}

/// The exact separation of two cores, from GJK's. `None` at a polygon, where that is already
/// exact, and if the features that it suggests turn out not to face each other.
pub fn refine_separation(
    a: &ConvexShape,
    b: &ConvexShape,
    closest: &Separation,
) -> Option<Separation> {
    let (on_a, on_b) = (support_feature(a, closest.normal)?, support_feature(b, -closest.normal)?);
    if on_a.is_cap && on_b.is_cap {
        return None;
    }
    let perpendicular = on_a.direction.cross(on_b.direction);
    let mut normal = closest.normal;
    if perpendicular.length() > SIN_ALIGNED {
        normal = perpendicular.normalize() * sign_nonzero(perpendicular.dot(normal));
    } else {
        let [p, q] = closest_points(&on_a, &on_b, Vec3::ZERO, Vec3::ZERO);
        // Of two nearly parallel edges, the one that is not touched at its end holds the normal.
        let is_within_a = p.distance(on_a.point) < 0.999 * on_a.half_length;
        let edge =
            if on_b.half_length > 0.0 && !is_within_a { on_b.direction } else { on_a.direction };
        normal = (normal - edge * normal.dot(edge)).normalize();
        for _ in 0..REFINE_ITERATIONS {
            normal = newton_step(a, b, q - p, edge, normal);
        }
    }

    let [point, other] = closest_points(&on_a, &on_b, a.rim_offset(normal), b.rim_offset(-normal));
    let between = other - point;
    let gap = between.dot(normal);
    // A nearly level cap may touch with its rim, but that must fit closely.
    let fraction =
        if on_a.is_cap || on_b.is_cap { CAP_REFINE_TOLERANCE } else { 2.0 * LEVEL_SLOPE };
    let tolerance = fraction * (gap.abs() + a.side_radius().max(b.side_radius()));
    (between.distance(normal * gap) <= tolerance && (gap - closest.distance).abs() <= tolerance)
        .then_some(Separation { normal, distance: gap, point })
}

/// The feature that is furthest along `direction`: the support vertex, or an edge at that vertex if
/// it is level to within `LEVEL_SLOPE`. `None` if a whole polygon is.
fn support_feature(shape: &ConvexShape, direction: Vec3) -> Option<Feature> {
    let face = shape.support_face(direction);
    let is_face = face.normal != Vec3::ZERO && face.normal.cross(direction).length() < LEVEL_SLOPE;
    if is_face && !shape.is_cylinder() {
        return None;
    }
    let (top, edge) = if shape.is_cylinder() || shape.radius > 0.0 {
        let axis = shape.axes.y_axis;
        let half_axis = axis * (shape.half.y * sign_nonzero(axis.dot(direction)));
        (shape.center + half_axis, -2.0 * half_axis)
    } else {
        let count = face.count();
        let index = (1..count).fold(0, |best, k| {
            if (face.vertex(k) - face.vertex(best)).dot(direction) > 0.0 { k } else { best }
        });
        let top = face.vertex(index);
        let [next, previous] = [1, count - 1].map(|k| face.vertex((index + k) % count) - top);
        let prefers_previous = (previous.normalize() - next.normalize()).dot(direction) > 0.0;
        (top, if prefers_previous { previous } else { next })
    };
    let length = edge.length();
    Some(if edge.dot(direction).abs() < LEVEL_SLOPE * length {
        Feature {
            point: top + 0.5 * edge,
            direction: edge / length,
            half_length: 0.5 * length,
            is_cap: is_face,
        }
    } else {
        Feature { point: top, direction: Vec3::ZERO, half_length: 0.0, is_cap: is_face }
    })
}

/// The closest points of two features, each moved by an offset.
fn closest_points(a: &Feature, b: &Feature, offset_a: Vec3, offset_b: Vec3) -> [Vec3; 2] {
    let (p, q) = (a.point + offset_a, b.point + offset_b);
    let along =
        closest_on_segments(a.direction, b.direction, q - p, vec2(a.half_length, b.half_length));
    [p + a.direction * along.x, q + b.direction * along.y]
}

/// One step across `normal`, and across `edge` too unless that is zero. `between` leads from A's
/// feature to B's. Where the gap has no maximum, the normal stays.
fn newton_step(a: &ConvexShape, b: &ConvexShape, between: Vec3, edge: Vec3, normal: Vec3) -> Vec3 {
    let has_edge = edge != Vec3::ZERO;
    let [first, second] = if has_edge {
        [edge.cross(normal), Vec3::ZERO]
    } else {
        let second = any_perpendicular(normal);
        [second.cross(normal), second]
    };
    let across = |v: Vec3| vec2(v.dot(first), v.dot(second));
    let d = between + b.rim_offset(-normal) - a.rim_offset(normal);
    let (rim_a, rim_b) = (across(a.rim_curvature(normal)), across(b.rim_curvature(-normal)));
    let diagonal = rim_a * rim_a + rim_b * rim_b + d.dot(normal);
    let diagonal = if has_edge { diagonal.xx() } else { diagonal };
    let coupling = rim_a.element_product() + rim_b.element_product();
    let determinant = diagonal.element_product() - coupling * coupling;
    let trace = diagonal.element_sum();
    if trace <= 0.0 || determinant <= 1e-5 * trace * trace {
        return normal;
    }
    let gradient = across(d);
    let turn = ((diagonal.yx() * gradient - coupling * gradient.yx()) / determinant)
        .clamp(Vec2::splat(-MAX_REFINE_TURN), Vec2::splat(MAX_REFINE_TURN));
    (normal + (first * turn.x + second * turn.y)).normalize()
}
