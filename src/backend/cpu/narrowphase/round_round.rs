//! Contacts between spheres and capsules: the distance between their two core segments, less the
//! radii. The twin of `shaders/narrowphase/round_round.wgsl`.

use glam::vec2;

use super::contact::Contact;
use crate::backend::cpu::geometry::convex_shape::{ConvexShape, closest_on_segments};
use crate::pipeline::constants::narrowphase::{COS_ALIGNED, LINE_CONTACT_FRACTION, SIN_ALIGNED};
use crate::pipeline::math::any_perpendicular;

/// One contact point, or two for capsules that lie side by side.
pub fn collide(a: &ConvexShape, b: &ConvexShape) -> Contact {
    let (axis_a, axis_b) = (a.axes.y_axis, b.axes.y_axis);
    let offset = b.center - a.center;
    let closest = closest_on_segments(axis_a, axis_b, offset, vec2(a.half.y, b.half.y));
    let between = offset + axis_b * closest.y - axis_a * closest.x;
    let (radii, core_distance) = (a.radius + b.radius, between.length());

    // If the cores intersect, the shortest way out is perpendicular to both.
    let perpendicular = axis_a.cross(axis_b);
    let normal = if core_distance >= 1e-4 * radii {
        between / core_distance
    } else if perpendicular.length() > SIN_ALIGNED {
        perpendicular.normalize()
    } else {
        any_perpendicular(axis_a)
    };
    let surface = a.center + normal * a.radius;

    // Parallel capsules get a point at each end of their overlap. `s` is the range of A's core that
    // B's core projects onto, and `skew` is how far B's strays sideways over that range.
    let (projected_center, cosine) = (offset.dot(axis_a), axis_a.dot(axis_b));
    let projected_half = cosine.abs() * b.half.y;
    let s = vec2(
        (projected_center - projected_half).max(-a.half.y),
        (projected_center + projected_half).min(a.half.y),
    );
    let min_length = LINE_CONTACT_FRACTION * a.radius.min(b.radius);
    let skew = normal.cross(axis_a).dot(axis_b).abs() * (s.y - s.x);
    let side_by_side = cosine.abs() > COS_ALIGNED && normal.dot(axis_a).abs() < SIN_ALIGNED;
    if s.y - s.x > min_length && skew < min_length && side_by_side {
        let t = (s - projected_center) / cosine;
        let gaps = normal.dot(offset) + t * normal.dot(axis_b) - s * normal.dot(axis_a) - radii;
        return Contact::two_points(normal, surface + axis_a * s.x, surface + axis_a * s.y, gaps);
    }
    Contact::one_point(normal, surface + axis_a * closest.x, core_distance - radii)
}
