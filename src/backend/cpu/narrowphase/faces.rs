//! Face clipping for any two convex shapes: finds where their support faces overlap, seen along the
//! contact normal. `shaders/narrowphase/faces.wgsl` has the method.

use glam::{Mat2, Mat3, Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec4};

use super::contact::Contact;
use super::reduce::{Points, reduce_to_four};
use crate::backend::cpu::geometry::convex_shape::ConvexShape;
use crate::backend::cpu::geometry::refine::Separation;
use crate::backend::cpu::geometry::support::{Face, Outline};
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::geometry::{RIM_POINTS_ON_CAP, SIDE_SLACK};
use crate::pipeline::constants::narrowphase::{
    COS_COPLANAR, CROSSING_MERGE_SLACKS, GRAZING_OVERLAP, LINE_CONTACT_FRACTION, LONG_EDGE_RATIO,
};
use crate::pipeline::math::separation::Side;
use crate::pipeline::math::{FAR4, any_perpendicular, project, saturate};
use crate::pipeline::records::Params;

/// A face is edge-on if its normal has less than this component along the contact normal. Heights
/// over such a face are ill-conditioned.
pub const COS_EDGE_ON: f32 = 0.1;
/// For each set of four directions: the first of them, and how much depth counts against distance.
const DIRECTIONS: [(Vec2, f32); 3] =
    [(vec2(1.0, 0.0), 0.1), (vec2(0.866, 0.5), 10.0), (vec2(0.5, 0.866), 1000.0)];

/// Candidate contact points, each as (u, v) across the normal and a separation along it.
pub struct FaceOverlap {
    /// The columns are the u axis, the v axis and the normal.
    pub frame: Mat3,
    /// The coordinate along the normal at which the points lie on A's core.
    pub core_height: f32,
    candidates: [Points; 3],
    /// Points with a larger separation are dropped.
    margin: f32,
    /// How far a point may lie outside a face and still count, in metres.
    slack: f32,
    /// How much deeper than all clipped points the witness point must be, to be added.
    witness_tolerance: f32,
}

/// The rotation vector by which a pair's body A turns against its body B in this step.
pub fn relative_turn([a, b]: [Side; 2], params: &Params) -> Vec3 {
    (a.state.angular_velocity - b.state.angular_velocity) * params.timestep
}

/// An orthonormal basis whose z axis is `normal`.
pub fn basis_around(normal: Vec3) -> Mat3 {
    let tangent = any_perpendicular(normal);
    Mat3::from_cols(tangent, normal.cross(tangent), normal)
}

/// The part of an edge within `reach` of its point nearest to `near`, if the edge is much longer.
fn trim_edge(start: Vec3, end: Vec3, near: Vec3, reach: f32) -> [Vec3; 2] {
    let edge = end - start;
    if edge.length_squared() <= 4.0 * reach * reach {
        return [start, end];
    }
    let t = saturate((near - start).dot(edge) / edge.length_squared());
    let (nearest, fraction) = (start + edge * t, reach / edge.length());
    [
        if t > fraction { nearest - edge * fraction } else { start },
        if 1.0 - t > fraction { nearest + edge * fraction } else { end },
    ]
}

impl FaceOverlap {
    /// Clips the two support faces against each other. The points lie on A's core, but their
    /// separations are between the surfaces, and never less than the distance in `closest`. `turn`
    /// is the rotation of A against B in this step.
    pub fn of(
        a: &ConvexShape,
        b: &ConvexShape,
        closest: &Separation,
        turn: Vec3,
        margin: f32,
    ) -> Self {
        let (face_a, face_b) = (a.support_face(closest.normal), b.support_face(-closest.normal));
        // Snap to a face normal that is within 1°, preferring B's.
        let face_normal = [-face_b.normal, face_a.normal]
            .into_iter()
            .find(|normal| normal.dot(closest.normal) > COS_COPLANAR);
        let frame = basis_around(face_normal.unwrap_or(closest.normal));
        let radii = a.radius + b.radius;
        let size =
            a.half.max_element().min(if b.is_cylinder() { b.half.max_element() } else { FAR });
        let cylinders = [a, b].into_iter().filter(|shape| shape.is_cylinder());
        let rim_radius = cylinders.map(ConvexShape::side_radius).fold(FAR, f32::min);
        let mut overlap = Self {
            frame,
            core_height: closest.point.dot(frame.z_axis),
            candidates: [Points { u: Vec4::ZERO, v: Vec4::ZERO, height: FAR4 }; 3],
            margin,
            slack: (0.1 * GRAZING_OVERLAP).min(2e-4 * size) + 0.01 * radii,
            witness_tolerance: (0.1 * GRAZING_OVERLAP).min(0.01 * rim_radius),
        };
        // A cylinder's points must be those of the final normal.
        let mut face_a = if a.is_cylinder() { a.cylinder_face(frame.z_axis, turn) } else { face_a };
        let mut face_b =
            if b.is_cylinder() { b.cylinder_face(-frame.z_axis, -turn) } else { face_b };
        if let (Outline::Circle(count_a), Outline::Circle(count_b)) =
            (&mut face_a.outline, &mut face_b.outline)
        {
            (*count_a, *count_b) = (RIM_POINTS_ON_CAP, RIM_POINTS_ON_CAP);
        }
        let (face_a, face_b) = (face_a.in_frame(&frame), face_b.in_frame(&frame));
        if face_a.count() == 2 && face_b.count() == 2 {
            let width = LINE_CONTACT_FRACTION * a.side_radius().min(b.side_radius());
            for end in shared_line(&face_a, &face_b, width).into_iter().flatten() {
                overlap.add_candidate(end.with_z((end.z - radii).max(closest.distance)));
            }
            return overlap;
        }
        let near = frame.transpose_mul_vec3(a.center);
        let reach = LONG_EDGE_RATIO * a.half.max_element();
        // A's edges are clipped against B's face, then B's against A's. `winding` is the sign that
        // the clip face's normal has along z. A segment has one edge, and clips nothing.
        for (shape, subject, clip_face, winding) in
            [(a, &face_a, &face_b, -1.0), (b, &face_b, &face_a, 1.0)]
        {
            if clip_face.normal.z * winding <= COS_EDGE_ON {
                continue;
            }
            let plane_normal = clip_face.normal / clip_face.normal.z.abs();
            let offset = plane_normal.dot(clip_face.vertex(0)) + radii;
            let mut start = subject.vertex(subject.count() - 1);
            let edge_count = if subject.count() == 2 { 1 } else { subject.count() };
            let is_side = shape.is_cylinder() && subject.count() == 2;
            let side_slack = if is_side { SIDE_SLACK * shape.side_radius() } else { 0.0 };
            for end in (0..edge_count).map(|k| subject.vertex(k)) {
                let [from, to] =
                    if winding > 0.0 { trim_edge(start, end, near, reach) } else { [start, end] };
                let span = overlap.clip_edge(clip_face, from.xy(), to.xy(), winding, side_slack);
                for t in span.into_iter().flatten() {
                    let point = from + (to - from) * t;
                    let height = (plane_normal.dot(point) - offset).max(closest.distance);
                    overlap.add_candidate(point.with_z(height));
                }
                start = end;
            }
        }
        overlap
    }

    /// The range of t for which start + t · (end − start) lies inside a face, seen along z. The
    /// edge may lie `sideways_slack` further out, across its own direction.
    fn clip_edge(
        &self,
        clip_face: &Face,
        start: Vec2,
        end: Vec2,
        winding: f32,
        sideways_slack: f32,
    ) -> Option<[f32; 2]> {
        if let Outline::Circle(_) = clip_face.outline {
            return self.clip_to_cap(clip_face, start, end);
        }
        let sideways = (end - start).perp() * (sideways_slack / start.distance(end).max(1e-15));
        let (mut span, mut previous) =
            ([0.0_f32, 1.0], clip_face.vertex(clip_face.count() - 1).xy());
        for vertex in (0..clip_face.count()).map(|k| clip_face.vertex(k).xy()) {
            let inward = winding * (vertex - previous).perp();
            let slack = self.slack * inward.length() + sideways.dot(inward).abs();
            let [p, q] = [start, end].map(|point| inward.dot(point - vertex) + slack);
            match (p < 0.0, q < 0.0) {
                (true, true) => return None,
                (true, false) => span[0] = span[0].max(p / (p - q)),
                (false, true) => span[1] = span[1].min(p / (p - q)),
                (false, false) => {}
            }
            previous = vertex;
        }
        (span[0] <= span[1]).then_some(span)
    }

    /// `clip_edge` for a cap. In the cap's own coordinates its rim is the unit circle.
    fn clip_to_cap(&self, cap: &Face, start: Vec2, end: Vec2) -> Option<[f32; 2]> {
        let (u, v) = (cap.axes.x_axis.xy(), cap.axes.y_axis.xy());
        let to_local = Mat2::from_cols(vec2(v.y, -u.y), vec2(-v.x, u.x)) * u.perp_dot(v).recip();
        let (p, d) = (to_local * (start - cap.origin.xy()), to_local * (end - start));
        let length_squared = d.length_squared().max(1e-20);
        let t_closest = -p.dot(d) / length_squared;
        let radius = 1.0 + self.slack / u.length().max(v.length());
        let chord_squared = radius * radius - (p + d * t_closest).length_squared();
        let half_chord = (chord_squared.max(0.0) / length_squared).sqrt();
        let span = [(t_closest - half_chord).max(0.0), (t_closest + half_chord).min(1.0)];
        (chord_squared >= 0.0 && span[0] <= span[1]).then_some(span)
    }

    /// Offers a point (u, v, separation) to all twelve directions, if it is within the margin.
    pub fn add_candidate(&mut self, p: Vec3) {
        if p.z >= self.margin {
            return;
        }
        for (kept, (d, depth_weight)) in self.candidates.iter_mut().zip(DIRECTIONS) {
            let gain = vec4(d.x, -d.y, -d.x, d.y) * (p.x - kept.u)
                + vec4(d.y, d.x, -d.y, -d.x) * (p.y - kept.v);
            let wins = gain.cmpgt(depth_weight * (p.z - kept.height) + 1e-5);
            let choose = |new: f32, old: Vec4| Vec4::select(wins, Vec4::splat(new), old);
            *kept = Points {
                u: choose(p.x, kept.u),
                v: choose(p.y, kept.v),
                height: choose(p.z, kept.height),
            };
        }
    }

    /// The separation of the deepest candidate, or `FAR` if there is none.
    pub fn min_separation(&self) -> f32 {
        self.candidates[2].height.min_element().min(FAR)
    }

    /// Adds GJK's witness point if clipping found nothing as deep. At a vertex, or between skew
    /// edges, the two faces may not overlap at all.
    pub fn add_witness(&mut self, closest: &Separation) {
        if self.min_separation() > closest.distance + self.witness_tolerance {
            self.add_candidate(
                self.frame.transpose_mul_vec3(closest.point).with_z(closest.distance),
            );
        }
    }

    /// Reduces the candidates to at most four contact points, on A's core.
    pub fn contact(&self) -> Contact {
        let kept =
            reduce_to_four(&self.candidates, self.margin, CROSSING_MERGE_SLACKS * self.slack);
        let local = [kept.u, kept.v, Vec4::splat(self.core_height)];
        let points = [0, 1, 2].map(|k| project(local, self.frame.row(k)));
        Contact { normal: self.frame.z_axis, points, separation: kept.height }
    }
}

/// The two ends of the part of segment `a` that runs along segment `b`, each as (u, v, height of
/// `b` over it). `None` if there is no such part, or if `b` strays sideways by `width`.
fn shared_line(a: &Face, b: &Face, width: f32) -> Option<[Vec3; 2]> {
    let (edge_a, edge_b) = (a.axes.x_axis, b.axes.x_axis);
    let along = edge_a.xy() / edge_a.xy().length_squared().max(1e-20);
    let (b_start, b_length) = ((b.origin - a.origin).xy().dot(along), edge_b.xy().dot(along));
    let span = [b_start, b_start + b_length].map(saturate);
    let end_at = |s: f32| {
        let on_a = a.origin + edge_a * s;
        let between = b.origin + edge_b * ((s - b_start) / b_length) - on_a;
        (between.xy().length() < width).then_some(on_a.with_z(between.z))
    };
    if span[0] == span[1] { None } else { Some([end_at(span[0])?, end_at(span[1])?]) }
}
