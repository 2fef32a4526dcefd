// Clips a face of one box against a face of another, and keeps the four points that matter most.
//
// The overlap's corners are among twelve candidates: where each edge of the incident face enters
// the reference face, where it leaves, and the reference face's own corners. They are worked out
// four at a time, so there is no polygon of varying length to keep.

#import narrowphase/reduce

const CORNER_U = vec4f(1.0, -1.0, -1.0, 1.0);
const CORNER_V = vec4f(1.0, 1.0, -1.0, -1.0);

// The contact from `incident` to `reference`, whose face is across its local axis `face`.
fn clip_faces(reference: Solid, incident: Solid, face: vec3f, margin: f32, slack: f32) -> Contact {
    let outward = reference.axes * face;
    let normal = outward * sign_nonzero(dot(outward, incident.center - reference.center));
    let frame = mat3x3f(reference.axes * face.zxy, reference.axes * face.yzx, normal);
    let half = vec2f(dot(reference.half, face.zxy), dot(reference.half, face.yzx)) + slack;

    let axes = transpose(frame) * scale_columns(incident.axes, incident.half);
    let facing = normal * incident.axes;
    let down = largest_axis(abs(facing));
    let center = (incident.center - reference.center) * frame - vec3f(0.0, 0.0, dot(reference.half, face));
    let middle = center - axes * down * sign_nonzero(dot(facing, down));

    // From here (u, v) start under the incident box, which keeps them small on a wide floor.
    let rectangle = vec4f(-half - center.xy, half - center.xy);
    let found = candidates(rectangle, middle - vec3f(center.xy, 0.0), axes * down.zxy, axes * down.yzx);
    let p = keep_four(found, margin, slack);
    let rise = select(vec4f(), p.height - center.z, p.height < vec4f(FAR));
    let local = mat3x4f(p.u, p.v, rise);
    let to_world = transpose(frame);
    return Contact(
        -normal,
        incident.center.x + local * to_world[0],
        incident.center.y + local * to_world[1],
        incident.center.z + local * to_world[2],
        p.height,
    );
}

// The incident face is middle ± first ± second. The rectangle is (least u, least v, most u, most v).
fn candidates(rectangle: vec4f, middle: vec3f, first: vec3f, second: vec3f) -> Candidates {
    let start = Points(
        middle.x + CORNER_U * first.x + CORNER_V * second.x,
        middle.y + CORNER_U * first.y + CORNER_V * second.y,
        middle.z + CORNER_U * first.z + CORNER_V * second.z,
    );
    let run = Points(start.u.yzwx - start.u, start.v.yzwx - start.v, start.height.yzwx - start.height);

    // Liang and Barsky's clip of the four edges.
    let per_u = safe_inverse(run.u);
    let per_v = safe_inverse(run.v);
    let u0 = (rectangle.x - start.u) * per_u;
    let u1 = (rectangle.z - start.u) * per_u;
    let v0 = (rectangle.y - start.v) * per_v;
    let v1 = (rectangle.w - start.v) * per_v;
    let enter = max(max(min(u0, u1), min(v0, v1)), vec4f(0.0));
    let leave = min(min(max(u0, u1), max(v0, v1)), vec4f(1.0));
    let hit = enter <= leave;

    // The rectangle's corners as middle + s · first + t · second.
    let u = rectangle.zxxz;
    let v = rectangle.wwyy;
    let area = first.x * second.y - first.y * second.x;
    let s = ((u - middle.x) * second.y - (v - middle.y) * second.x) / area;
    let t = ((v - middle.y) * first.x - (u - middle.x) * first.y) / area;
    let heights = select(vec4f(FAR), middle.z + s * first.z + t * second.z, max(abs(s), abs(t)) <= vec4f(1.0));

    return Candidates(
        along(start, run, saturate(enter), hit),
        along(start, run, saturate(leave), hit & (leave < vec4f(1.0))),
        Points(u, v, heights),
    );
}

fn safe_inverse(x: vec4f) -> vec4f {
    return 1.0 / select(x, vec4f(1e-12), abs(x) < vec4f(1e-12));
}

fn along(start: Points, run: Points, t: vec4f, valid: vec4<bool>) -> Points {
    return Points(start.u + t * run.u, start.v + t * run.v, select(vec4f(FAR), start.height + t * run.height, valid));
}
