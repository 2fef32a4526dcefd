// Clips a face of one box against a face of another, and keeps the four points that matter most.
//
// The overlap's corners are among twelve candidates: where each edge of the incident face enters
// the reference face, where it leaves, and the reference face's own corners. They are worked out
// four at a time, so there is no polygon of varying length to keep.

// Four candidates over the reference face. Those that are no corner have a height of FAR.
struct Points {
    u: vec4f,
    v: vec4f,
    height: vec4f,
}

struct Candidates {
    entries: Points,
    exits: Points,
    corners: Points,
}

// A point as (u, v, height), and how good it is.
struct Pick {
    point: vec3f,
    score: f32,
}

const CORNER_U = vec4f(1.0, -1.0, -1.0, 1.0);
const CORNER_V = vec4f(1.0, 1.0, -1.0, -1.0);

// The contact from `incident` to `reference`, whose face is across its local axis `face`.
fn clip_faces(reference: Solid, incident: Solid, face: vec3f, margin: f32, slack: f32) -> Contact {
    let outward = reference.axes * face;
    let normal = outward * side_of(dot(outward, incident.center - reference.center));
    let frame = mat3x3f(reference.axes * face.zxy, reference.axes * face.yzx, normal);
    let half = vec2f(dot(reference.half, face.zxy), dot(reference.half, face.yzx)) + slack;

    let axes = transpose(frame) * scale_columns(incident.axes, incident.half);
    let facing = normal * incident.axes;
    let down = largest_axis(abs(facing));
    let center = (incident.center - reference.center) * frame - vec3f(0.0, 0.0, dot(reference.half, face));
    let middle = center - axes * down * side_of(dot(facing, down));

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

// The deepest point, the farthest from it, and the two that add the most area.
fn keep_four(c: Candidates, margin: f32, slack: f32) -> Points {
    let weights = mat3x4f(weight(c.entries, margin), weight(c.exits, margin), weight(c.corners, margin));
    let a = pick(c, weights, depth(c.entries), depth(c.exits), depth(c.corners), -FAR);
    let b = pick(c, weights, reach(c.entries, a), reach(c.exits, a), reach(c.corners, a), slack * slack);
    let least_area = slack * distance(a.xy, b.xy);
    let third = pick(c, weights, abs(area(c.entries, a, b)), abs(area(c.exits, a, b)), abs(area(c.corners, a, b)), least_area);
    let fourth = pick(c, weights, beyond(c.entries, a, b, third), beyond(c.exits, a, b, third), beyond(c.corners, a, b, third), least_area);
    let kept = transpose(mat4x3f(a, b, third, fourth));
    let present = vec4(true, true, b.z < FAR, b.z < FAR && third.z < FAR);
    return Points(kept[0], kept[1], select(vec4f(FAR), kept[2], present));
}

// Points that touch count for more than speculative ones, and those past the margin for nothing.
fn weight(p: Points, margin: f32) -> vec4f {
    return select(vec4f(), clamp(2.0 - p.height / GRAZE, vec4f(0.01), vec4f(1.0)), p.height < vec4f(margin));
}

// The slight lean settles which point of a flat contact comes first.
fn depth(p: Points) -> vec4f {
    return 0.0016 * p.u + 0.0012 * p.v - p.height;
}

fn reach(p: Points, a: vec3f) -> vec4f {
    return (p.u - a.x) * (p.u - a.x) + (p.v - a.y) * (p.v - a.y);
}

// Twice the signed area of (a, b, p).
fn area(p: Points, a: vec3f, b: vec3f) -> vec4f {
    return (b.x - a.x) * (p.v - a.y) - (b.y - a.y) * (p.u - a.x);
}

// Twice the area that p would add to the triangle (a, b, c).
fn beyond(p: Points, a: vec3f, b: vec3f, c: vec3f) -> vec4f {
    let outward = -side_of((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
    return max(max(outward * area(p, a, b), outward * area(p, b, c)), outward * area(p, c, a));
}

// The candidate with the best weighted score, if any scores over `least`.
fn pick(c: Candidates, weights: mat3x4f, entries: vec4f, exits: vec4f, corners: vec4f, least: f32) -> vec3f {
    var best = Pick(vec3f(0.0, 0.0, FAR), -FAR);
    best = best_of(best, c.entries, weights[0], entries, least);
    best = best_of(best, c.exits, weights[1], exits, least);
    return best_of(best, c.corners, weights[2], corners, least).point;
}

fn best_of(so_far: Pick, p: Points, weights: vec4f, scores: vec4f, least: f32) -> Pick {
    let weighted = select(scores, scores * weights, scores > vec4f());
    let s = select(vec4f(-FAR), weighted, (weights > vec4f()) & (scores > vec4f(least)));
    var best = better(so_far, Pick(vec3f(p.u.x, p.v.x, p.height.x), s.x));
    best = better(best, Pick(vec3f(p.u.y, p.v.y, p.height.y), s.y));
    best = better(best, Pick(vec3f(p.u.z, p.v.z, p.height.z), s.z));
    return better(best, Pick(vec3f(p.u.w, p.v.w, p.height.w), s.w));
}

// A later point must be clearly better, so that rounding does not choose between mirror images.
fn better(first: Pick, second: Pick) -> Pick {
    let wins = second.score > first.score + 1e-3 * abs(second.score);
    return Pick(select(first.point, second.point, wins), select(first.score, second.score, wins));
}
