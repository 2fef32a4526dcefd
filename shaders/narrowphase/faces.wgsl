// Finds where the two nearest faces of two solids lie over each other, seen along the normal.
//
// Each face's edges are clipped by the other face. Of the points that this gives, only the furthest in
// twelve directions are kept, so there is no polygon of varying length to store.

#import geometry/gjk
#import narrowphase/contact
#import narrowphase/reduce

// Contact points on the way: (u, v) across the normal, and the gap there.
struct Footprint {
    // Its columns are u, v and the normal.
    frame: mat3x3f,
    // How far along the normal A's core reaches.
    level: f32,
    found: Candidates,
}

// A face that is this near to edge-on has no height to speak of.
const EDGE_ON = 0.1;
// Each set of four directions is turned 30° from the last, and cares more for depth.
const DEPTH_WEIGHTS = vec3f(0.1, 10.0, 1000.0);

// The points lie on A's core, but the gaps are between the surfaces.
fn footprint_of(a: Solid, b: Solid, gap: Gap, margin: f32, slack: f32) -> Footprint {
    let of_a = face_toward(a, gap.normal);
    let of_b = face_toward(b, -gap.normal);
    var normal = select(gap.normal, of_a.normal, dot(of_a.normal, gap.normal) > COS_COPLANAR);
    normal = select(normal, -of_b.normal, dot(of_b.normal, gap.normal) < -COS_COPLANAR);
    let tangent = any_perpendicular(normal);
    let none = Points(vec4f(), vec4f(), vec4f(FAR));
    var print = Footprint(mat3x3f(tangent, cross(normal, tangent), normal), dot(gap.point, normal), Candidates(none, none, none));

    var edges = in_frame(of_a, print.frame);
    var window = in_frame(of_b, print.frame);
    // A point's gap is `sense` · (its level − the window's), less the radii.
    for (var sense = -1.0; sense < 2.0; sense += 2.0) {
        let count = select(0u, select(edges.count, 1u, edges.count == 2u), window.normal.z * sense > EDGE_ON);
        let plane = vec4f(window.normal, -dot(window.normal, corner_on(window, 0u))) / max(abs(window.normal.z), EDGE_ON);
        var start = corner_on(edges, edges.count - 1u);
        for (var k = 0u; k < count; k++) {
            let end = corner_on(edges, k);
            let span = part_within(window, start.xy, end.xy, sense, slack);
            let p = start + (end - start) * span.x;
            let q = start + (end - start) * span.y;
            let heights = max(vec2f(dot(plane.xyz, p), dot(plane.xyz, q)) + (plane.w - a.radius - b.radius), vec2f(gap.width));
            if span.x <= span.y && min(heights.x, heights.y) < margin {
                print.found = offered(offered(print.found, vec3f(p.xy, heights.x), margin), vec3f(q.xy, heights.y), margin);
            }
            start = end;
        }
        let other = edges;
        edges = window;
        window = other;
    }
    return print;
}

fn in_frame(face: Face, frame: mat3x3f) -> Face {
    return Face(face.normal * frame, face.origin * frame, transpose(frame) * face.axes, face.first, face.count);
}

// The range of an edge that lies within a face. It is empty, with x > y, if none does.
fn part_within(window: Face, start: vec2f, end: vec2f, sense: f32, slack: f32) -> vec2f {
    var span = vec2f(0.0, 1.0);
    var before = corner_on(window, window.count - 1u).xy;
    for (var k = 0u; k < window.count; k++) {
        let corner = corner_on(window, k).xy;
        let inward = sense * vec2f(before.y - corner.y, corner.x - before.x);
        let insets = vec2f(dot(inward, start - corner), dot(inward, end - corner)) + slack * length(inward);
        let crossing = insets.x / select(insets.x - insets.y, 1.0, insets.x == insets.y);
        span.x = select(span.x, max(span.x, select(crossing, FAR, insets.y < 0.0)), insets.x < 0.0);
        span.y = select(span.y, min(span.y, crossing), insets.y < 0.0);
        before = corner;
    }
    return span;
}

fn offered(c: Candidates, point: vec3f, margin: f32) -> Candidates {
    let p = vec3f(point.xy, select(FAR, point.z, point.z < margin));
    return Candidates(
        furthest(c.first, p, vec2f(1.0, 0.0), DEPTH_WEIGHTS.x),
        furthest(c.second, p, vec2f(0.866, 0.5), DEPTH_WEIGHTS.y),
        furthest(c.third, p, vec2f(0.5, 0.866), DEPTH_WEIGHTS.z),
    );
}

// The four lanes look along `d` and its quarter turns.
fn furthest(kept: Points, p: vec3f, d: vec2f, depth_weight: f32) -> Points {
    let gain = vec4f(d.x, -d.y, -d.x, d.y) * (p.x - kept.u) + vec4f(d.y, d.x, -d.y, -d.x) * (p.y - kept.v);
    let wins = (gain > depth_weight * (p.z - kept.height) + 1e-5) & vec4(p.z < FAR);
    return Points(select(kept.u, p.xxxx, wins), select(kept.v, p.yyyy, wins), select(kept.height, p.zzzz, wins));
}

fn deepest_of(print: Footprint) -> f32 {
    return min4(print.found.third.height);
}

// Corners and skew edges can leave the faces nothing in common. The search's own point then stands in.
fn with_witness(print: Footprint, gap: Gap, margin: f32) -> Footprint {
    let is_needed = deepest_of(print) > gap.width + 0.1 * GRAZING_OVERLAP;
    let point = vec3f((gap.point * print.frame).xy, select(FAR, gap.width, is_needed));
    return Footprint(print.frame, print.level, offered(print.found, point, margin));
}

fn contact_of(print: Footprint, margin: f32, slack: f32) -> Contact {
    // Where two edges cross, each gives a point that lies just one slack off the other. Those are one point.
    let kept = keep_four(print.found, margin, 2.5 * slack);
    let points = mat3x4f(kept.u, kept.v, vec4f(print.level)) * transpose(print.frame);
    return Contact(print.frame[2], points[0], points[1], points[2], kept.height);
}

// From A's core to its surface.
fn lifted(c: Contact, radius: f32) -> Contact {
    let lift = c.normal * radius;
    return Contact(c.normal, c.x + lift.x, c.y + lift.y, c.z + lift.z, c.separation);
}

// How far a point may lie outside a face.
fn slack_of(a: Solid, b: Solid) -> f32 {
    return min(0.1 * GRAZING_OVERLAP, 2e-4 * max3(a.half)) + 0.01 * (a.radius + b.radius);
}
