use glam::{BVec4A, Mat3, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles, vec2, vec4};

use super::contact::Contact;
use super::reduce::{Points, keep_four};
use crate::backend::cpu::geometry::solid::Solid;
use crate::pipeline::math::{FAR4, largest_axis, masked, project, sign_nonzero};

const CORNER_U: Vec4 = vec4(1.0, -1.0, -1.0, 1.0);
const CORNER_V: Vec4 = vec4(1.0, 1.0, -1.0, -1.0);

/// The contact from `incident` to `reference`, whose face is across its local axis `face`.
pub fn clip_faces(
    reference: &Solid,
    incident: &Solid,
    face: Vec3,
    margin: f32,
    slack: f32,
) -> Contact {
    let offset = incident.center - reference.center;
    let outward = reference.axes * face;
    let normal = outward * sign_nonzero(outward.dot(offset));
    let to_face = Mat3::from_cols(reference.axes * face.zxy(), reference.axes * face.yzx(), normal)
        .transpose();
    let half = vec2(reference.half.dot(face.zxy()), reference.half.dot(face.yzx())) + slack;

    let axes = to_face * incident.axes.mul_diagonal_scale(incident.half);
    let facing = incident.axes.transpose_mul_vec3(normal);
    let down = largest_axis(facing.abs());
    let center = to_face * offset - Vec3::Z * reference.half.dot(face);
    let middle = center - axes * down * sign_nonzero(facing.dot(down));

    let rectangle = [-half - center.xy(), half - center.xy()];
    let found =
        candidates(rectangle, middle - center.with_z(0.0), axes * down.zxy(), axes * down.yzx());
    let kept = keep_four(&found, margin, slack);
    let local = [kept.u, kept.v, masked(kept.height.cmplt(FAR4), kept.height - center.z)];
    let points = [0, 1, 2].map(|k| incident.center[k] + project(local, to_face.col(k)));
    Contact { normal: -normal, points, separation: kept.height }
}

/// Where the incident face's edges enter the rectangle, where they leave, and its own corners.
fn candidates([low, high]: [Vec2; 2], middle: Vec3, first: Vec3, second: Vec3) -> [Points; 3] {
    let start = [0, 1, 2].map(|k| middle[k] + CORNER_U * first[k] + CORNER_V * second[k]);
    let run = start.map(|lanes| lanes.yzwx() - lanes);
    let along = |t: Vec4, valid: BVec4A| {
        let [u, v, height] = [0, 1, 2].map(|k| start[k] + t.clamp(Vec4::ZERO, Vec4::ONE) * run[k]);
        Points { u, v, height: Vec4::select(valid, height, FAR4) }
    };

    let (mut enter, mut leave) = (Vec4::ZERO, Vec4::ONE);
    for k in 0..2 {
        let tiny = Vec4::splat(1e-12);
        let per_unit = Vec4::select(run[k].abs().cmplt(tiny), tiny, run[k]).recip();
        let (at_low, at_high) = ((low[k] - start[k]) * per_unit, (high[k] - start[k]) * per_unit);
        enter = enter.max(at_low.min(at_high));
        leave = leave.min(at_low.max(at_high));
    }
    let hit = enter.cmple(leave);

    let (u, v) = (vec4(high.x, low.x, low.x, high.x), vec4(high.y, high.y, low.y, low.y));
    let area = first.xy().perp_dot(second.xy());
    let s = ((u - middle.x) * second.y - (v - middle.y) * second.x) / area;
    let t = ((v - middle.y) * first.x - (u - middle.x) * first.y) / area;
    let covered = s.abs().max(t.abs()).cmple(Vec4::ONE);
    let height = Vec4::select(covered, middle.z + s * first.z + t * second.z, FAR4);

    [along(enter, hit), along(leave, hit & leave.cmplt(Vec4::ONE)), Points { u, v, height }]
}
