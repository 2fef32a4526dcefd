//! Face clipping for two boxes, which gives up to four contact points.
//! `shaders/narrowphase/clip.wgsl` has the method.

use glam::{BVec4A, Mat3, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles, vec2, vec4};

use super::contact::Contact;
use super::reduce::{Points, reduce_to_four};
use crate::backend::cpu::geometry::convex_shape::ConvexShape;
use crate::pipeline::math::{FAR4, largest_axis, masked, project, sign_nonzero};

/// The signs of a rectangle's four vertices, in order around it.
const CORNER_U: Vec4 = vec4(1.0, -1.0, -1.0, 1.0);
const CORNER_V: Vec4 = vec4(1.0, 1.0, -1.0, -1.0);

/// The contact with `incident` as A. The reference face is the one across the local unit axis
/// `face` of `reference`, widened by `slack`.
pub fn clip_faces(
    reference: &ConvexShape,
    incident: &ConvexShape,
    face: Vec3,
    margin: f32,
    slack: f32,
) -> Contact {
    let offset = incident.center - reference.center;
    let face_axis = reference.axes * face;
    let normal = face_axis * sign_nonzero(face_axis.dot(offset));
    let to_face = Mat3::from_cols(reference.axes * face.zxy(), reference.axes * face.yzx(), normal)
        .transpose();
    let half = vec2(reference.half.dot(face.zxy()), reference.half.dot(face.yzx())) + slack;

    let axes = to_face * incident.axes.mul_diagonal_scale(incident.half);
    let local_normal = incident.axes.transpose_mul_vec3(normal);
    let incident_axis = largest_axis(local_normal.abs());
    let center = to_face * offset - Vec3::Z * reference.half.dot(face);
    let face_center = center - axes * incident_axis * sign_nonzero(local_normal.dot(incident_axis));

    // From here (u, v) are relative to the incident box, which keeps them small on a wide floor.
    let rectangle = [-half - center.xy(), half - center.xy()];
    let clipped = candidates(
        rectangle,
        face_center - center.with_z(0.0),
        axes * incident_axis.zxy(),
        axes * incident_axis.yzx(),
    );
    let kept = reduce_to_four(&clipped, margin, slack);
    let local = [kept.u, kept.v, masked(kept.height.cmplt(FAR4), kept.height - center.z)];
    let points = [0, 1, 2].map(|k| incident.center[k] + project(local, to_face.col(k)));
    Contact { normal: -normal, points, separation: kept.height }
}

/// The twelve candidates. The incident face is `face_center` ± `half_s` ± `half_t`.
fn candidates(
    [low, high]: [Vec2; 2],
    face_center: Vec3,
    half_s: Vec3,
    half_t: Vec3,
) -> [Points; 3] {
    let start = [0, 1, 2].map(|k| face_center[k] + CORNER_U * half_s[k] + CORNER_V * half_t[k]);
    let edges = start.map(|lanes| lanes.yzwx() - lanes);
    let points_on_edges = |t: Vec4, valid: BVec4A| {
        let [u, v, height] =
            [0, 1, 2].map(|k| start[k] + t.clamp(Vec4::ZERO, Vec4::ONE) * edges[k]);
        Points { u, v, height: Vec4::select(valid, height, FAR4) }
    };

    // Liang–Barsky clipping of the four incident edges.
    let (mut enter, mut leave) = (Vec4::ZERO, Vec4::ONE);
    for k in 0..2 {
        let tiny = Vec4::splat(1e-12);
        let inverse = Vec4::select(edges[k].abs().cmplt(tiny), tiny, edges[k]).recip();
        let (at_low, at_high) = ((low[k] - start[k]) * inverse, (high[k] - start[k]) * inverse);
        enter = enter.max(at_low.min(at_high));
        leave = leave.min(at_low.max(at_high));
    }
    let hit = enter.cmple(leave);

    // The rectangle's vertices as face_center + s · half_s + t · half_t. Those with |s|, |t| ≤ 1
    // lie under the incident face.
    let (u, v) = (vec4(high.x, low.x, low.x, high.x), vec4(high.y, high.y, low.y, low.y));
    let area = half_s.xy().perp_dot(half_t.xy());
    let s = ((u - face_center.x) * half_t.y - (v - face_center.y) * half_t.x) / area;
    let t = ((v - face_center.y) * half_s.x - (u - face_center.x) * half_s.y) / area;
    let covered = s.abs().max(t.abs()).cmple(Vec4::ONE);
    let height = Vec4::select(covered, face_center.z + s * half_s.z + t * half_t.z, FAR4);

    [
        points_on_edges(enter, hit),
        points_on_edges(leave, hit & leave.cmplt(Vec4::ONE)),
        Points { u, v, height },
    ]
}
