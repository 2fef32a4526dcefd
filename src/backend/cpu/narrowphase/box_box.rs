use glam::{Mat3, Vec3, Vec3Swizzles, vec2};

use super::clip::clip_faces;
use super::contact::{Contact, nearest_on_segments};
use crate::backend::cpu::geometry::solid::Solid;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::narrowphase::{COS_ALIGNED, GRAZING_OVERLAP, SIN_ALIGNED};
use crate::pipeline::math::{largest_axis, sign_nonzero, signs_nonzero};

/// In A's frame: an edge of each box, and the gap across the two.
struct Edges {
    of_a: Vec3,
    of_b: Vec3,
    gap: f32,
}

pub fn collide(a: &Solid, b: &Solid, margin: f32) -> Contact {
    let turn = a.axes.transpose() * b.axes;
    let spread = turn.abs();
    let offset = a.axes.transpose_mul_vec3(b.center - a.center);
    let gaps_a = offset.abs() - a.half - spread * b.half;
    let gaps_b = turn.transpose_mul_vec3(offset).abs() - b.half - spread.transpose_mul_vec3(a.half);
    let face_gap = gaps_a.max(gaps_b).max_element();
    let mut edges = Edges { of_a: Vec3::ZERO, of_b: Vec3::ZERO, gap: -FAR };
    for (k, p, q) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        edges.try_edges(
            turn.col(k),
            offset,
            a.half,
            b.half[p] * spread.col(q) + b.half[q] * spread.col(p),
        );
    }
    if face_gap.max(edges.gap) >= margin {
        return Contact::NONE;
    } else if margin == 0.0 {
        return Contact::one_point(Vec3::Y, a.center, face_gap);
    }

    let graze = GRAZING_OVERLAP.min(0.02 * a.half.min(b.half).min_element());
    let slop = 0.1 * graze;
    let mut on_a = gaps_a.max_element() > gaps_b.max_element() + slop;
    let mut face = largest_axis(if on_a { gaps_a } else { gaps_b });
    if edges.gap > face_gap + slop {
        let across = edges.of_a.cross(edges.of_b).normalize();
        let normal = across * sign_nonzero(across.dot(offset));
        let (in_a, in_b) = (normal.abs(), turn.transpose_mul_vec3(normal).abs());
        if in_a.max(in_b).max_element() < COS_ALIGNED {
            return crossed_edges(a, b, &edges, normal, &turn, offset);
        }
        on_a = in_b.max_element() < COS_ALIGNED;
        face = largest_axis(if on_a { in_a } else { in_b });
    }

    let gaps = if on_a { gaps_a } else { gaps_b };
    if (gaps - FAR * face).max_element() > -graze {
        Contact::NONE
    } else if on_a {
        clip_faces(a, b, face, margin, 0.02 * graze).flipped()
    } else {
        clip_faces(b, a, face, margin, 0.02 * graze)
    }
}

impl Edges {
    fn try_edges(&mut self, edge: Vec3, offset: Vec3, half_a: Vec3, width_b: Vec3) {
        let e = edge.abs();
        let sines = (e.yzx() * e.yzx() + e.zxy() * e.zxy()).map(f32::sqrt);
        let widths =
            edge.cross(offset).abs() - half_a.yzx() * e.zxy() - half_a.zxy() * e.yzx() - width_b;
        let gaps =
            Vec3::select(sines.cmpgt(Vec3::splat(SIN_ALIGNED)), widths / sines, Vec3::splat(-FAR));
        if gaps.max_element() > self.gap {
            *self = Self { of_a: largest_axis(gaps), of_b: edge, gap: gaps.max_element() };
        }
    }
}

fn crossed_edges(
    a: &Solid,
    b: &Solid,
    edges: &Edges,
    normal: Vec3,
    turn: &Mat3,
    offset: Vec3,
) -> Contact {
    let along_b = largest_axis(turn.transpose_mul_vec3(edges.of_b).abs());
    let middle_a = signs_nonzero(normal) * a.half * (1.0 - edges.of_a);
    let middle_b =
        offset - turn * (signs_nonzero(turn.transpose_mul_vec3(normal)) * b.half * (1.0 - along_b));
    let reach = vec2(a.half.dot(edges.of_a), b.half.dot(along_b));
    let at = nearest_on_segments(edges.of_a, edges.of_b, middle_b - middle_a, reach);
    Contact::one_point(
        a.axes * normal,
        a.center + a.axes * (middle_a + edges.of_a * at.x),
        edges.gap,
    )
}
