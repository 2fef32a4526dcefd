use glam::vec2;

use super::contact::{Contact, nearest_on_segments};
use crate::backend::cpu::geometry::solid::Solid;
use crate::pipeline::constants::narrowphase::{COS_ALIGNED, LINE_CONTACT, SIN_ALIGNED};
use crate::pipeline::math::any_perpendicular;

pub fn collide(a: &Solid, b: &Solid) -> Contact {
    let (along_a, along_b) = (a.axes.y_axis, b.axes.y_axis);
    let offset = b.center - a.center;
    let at = nearest_on_segments(along_a, along_b, offset, vec2(a.half.y, b.half.y));
    let between = offset + along_b * at.y - along_a * at.x;
    let (radii, apart) = (a.radius + b.radius, between.length());

    let across = along_a.cross(along_b);
    let normal = if apart >= 1e-4 * radii {
        between / apart
    } else if across.length() > SIN_ALIGNED {
        across.normalize()
    } else {
        any_perpendicular(along_a)
    };
    let surface = a.center + normal * a.radius;

    let (middle, cosine) = (offset.dot(along_a), along_a.dot(along_b));
    let shadow = cosine.abs() * b.half.y;
    let s = vec2((middle - shadow).max(-a.half.y), (middle + shadow).min(a.half.y));
    let least_length = LINE_CONTACT * a.radius.min(b.radius);
    let stray = normal.cross(along_a).dot(along_b).abs() * (s.y - s.x);
    let side_by_side = cosine.abs() > COS_ALIGNED && normal.dot(along_a).abs() < SIN_ALIGNED;
    if s.y - s.x > least_length && stray < least_length && side_by_side {
        let t = (s - middle) / cosine;
        let gaps = normal.dot(offset) + t * normal.dot(along_b) - s * normal.dot(along_a) - radii;
        return Contact::two_points(normal, surface + along_a * s.x, surface + along_a * s.y, gaps);
    }
    Contact::one_point(normal, surface + along_a * at.x, apart - radii)
}
