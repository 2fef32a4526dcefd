// Face clipping for any two convex shapes: finds where their support faces overlap, seen along the
// contact normal.
//
// Each face's edges are clipped against the other face. Of the resulting points, only the furthest
// in each of twelve directions is kept, so there is no polygon of varying length to store.
// `reduce.wgsl` then picks four of those.
//
// A cylinder's cap clips as an exact ellipse. Its own edges are chords between points of its rim.

#import geometry/gjk
#import narrowphase/contact
#import narrowphase/reduce

// Candidate contact points, each as (u, v) across the normal and a separation along it.
struct FaceOverlap {
    // The columns are the u axis, the v axis and the normal.
    frame: mat3x3f,
    // The coordinate along the normal at which the points lie on A's core.
    core_height: f32,
    candidates: Candidates,
}

// A face is edge-on if its normal has less than this component along the contact normal. Heights
// over such a face are ill-conditioned.
const COS_EDGE_ON = 0.1;
// How much depth counts against distance, in each set of four directions. Each set is rotated 30°
// from the last, and the third in effect keeps the deepest points.
const DEPTH_WEIGHTS = vec3f(0.1, 10.0, 1000.0);

// Clips the two support faces against each other. The points lie on A's core, but their separations
// are between the surfaces, and never less than the distance in `closest`. `turn` is the
// rotation of A against B in this step.
fn face_overlap(
    a: ConvexShape,
    b: ConvexShape,
    closest: Separation,
    turn: vec3f,
    margin: f32,
    slack: f32,
) -> FaceOverlap {
    var face_a = support_face(a, closest.normal);
    var face_b = support_face(b, -closest.normal);
    // Snap to a face normal that is within 1°, preferring B's.
    var normal = select(closest.normal, face_a.normal, dot(face_a.normal, closest.normal) > COS_COPLANAR);
    normal = select(normal, -face_b.normal, dot(face_b.normal, closest.normal) < -COS_COPLANAR);
    // A cylinder's points must be those of the final normal. Off that line, the points of a rolling
    // cylinder would move along the normal, and bump it.
    if is_cylinder(a) {
        face_a = cylinder_face(a, normal, turn);
    }
    if is_cylinder(b) {
        face_b = cylinder_face(b, -normal, -turn);
    }
    if face_a.first == CYLINDER && face_b.first == CYLINDER {
        face_a.count = RIM_POINTS_ON_CAP;
        face_b.count = RIM_POINTS_ON_CAP;
    }
    let tangent = any_perpendicular(normal);
    let absent = Points(vec4f(), vec4f(), vec4f(FAR));
    var overlap = FaceOverlap(
        mat3x3f(tangent, cross(normal, tangent), normal),
        dot(closest.point, normal),
        Candidates(absent, absent, absent),
    );

    var subject = in_frame(face_a, overlap.frame);
    var clip_face = in_frame(face_b, overlap.frame);
    if subject.count == 2u && clip_face.count == 2u {
        let width = LINE_CONTACT_FRACTION * min(side_radius(a), side_radius(b));
        let ends = shared_line(subject, clip_face, width);
        let heights = max(vec2f(ends[0].z, ends[1].z) - (a.radius + b.radius), vec2f(closest.distance));
        let with_first = add_candidate(overlap.candidates, vec3f(ends[0].xy, heights.x), margin);
        overlap.candidates = add_candidate(with_first, vec3f(ends[1].xy, heights.y), margin);
        return overlap;
    }
    let near = a.center * overlap.frame;
    let reach = LONG_EDGE_RATIO * max3(a.half);
    var side_slacks = vec2f(side_slack(a, face_a), side_slack(b, face_b));
    // A's edges are clipped against B's face, then B's against A's. `winding` is the sign that the
    // clip face's normal has along z. A segment has one edge, and clips nothing.
    for (var winding = -1.0; winding < 2.0; winding += 2.0) {
        let count = select(
            0u,
            select(subject.count, 1u, subject.count == 2u),
            clip_face.normal.z * winding > COS_EDGE_ON,
        );
        // Scaled so that it gives a point's height over the clip face, measured along z.
        let plane = vec4f(clip_face.normal, -dot(clip_face.normal, face_vertex(clip_face, 0u)))
            / max(abs(clip_face.normal.z), COS_EDGE_ON);
        var start = face_vertex(subject, subject.count - 1u);
        for (var k = 0u; k < count; k++) {
            let end = face_vertex(subject, k);
            let edge = trim_edge(start, end, near, select(FAR, reach, winding > 0.0));
            let span = clip_edge(clip_face, edge[0].xy, edge[1].xy, winding, slack, side_slacks.x);
            let p = edge[0] + (edge[1] - edge[0]) * span.x;
            let q = edge[0] + (edge[1] - edge[0]) * span.y;
            let unclamped = vec2f(dot(plane.xyz, p), dot(plane.xyz, q)) + (plane.w - a.radius - b.radius);
            let heights = max(unclamped, vec2f(closest.distance));
            if span.x <= span.y && min(heights.x, heights.y) < margin {
                let with_p = add_candidate(overlap.candidates, vec3f(p.xy, heights.x), margin);
                overlap.candidates = add_candidate(with_p, vec3f(q.xy, heights.y), margin);
            }
            start = end;
        }
        let other = subject;
        subject = clip_face;
        clip_face = other;
        side_slacks = side_slacks.yx;
    }
    return overlap;
}

// The part of an edge within `reach` of its point nearest to `near`, if the edge is much longer.
// Along a triangle's edge of a kilometre, a fraction in an f32 has no millimetres left.
fn trim_edge(start: vec3f, end: vec3f, near: vec3f, reach: f32) -> mat2x3f {
    let edge = end - start;
    let length_squared = dot(edge, edge);
    if length_squared <= 4.0 * reach * reach {
        return mat2x3f(start, end);
    }
    let t = saturate(dot(near - start, edge) / length_squared);
    let nearest = start + edge * t;
    let fraction = reach * inverseSqrt(length_squared);
    return mat2x3f(
        select(start, nearest - edge * fraction, t > fraction),
        select(end, nearest + edge * fraction, 1.0 - t > fraction),
    );
}

// The rotation vector by which a pair's body A turns against its body B in this step.
fn relative_turn(pair: Pair) -> vec3f {
    return (states[pair.body_a].angular_velocity - states[pair.body_b].angular_velocity) * params.timestep;
}

// The same face in the coordinates of the orthonormal basis `frame`.
fn in_frame(face: Face, frame: mat3x3f) -> Face {
    return Face(
        face.normal * frame,
        face.origin * frame,
        transpose(frame) * face.axes,
        face.first,
        face.count,
    );
}

// How far a line along a cylinder's side may lie beside a face and still count. Zero for any other
// face.
fn side_slack(shape: ConvexShape, face: Face) -> f32 {
    return select(0.0, SIDE_SLACK * side_radius(shape), is_cylinder(shape) && face.count == 2u);
}

// The two ends of the part of segment `a` that runs along segment `b`, each as (u, v, height of `b`
// over it). The heights are `FAR` if there is no such part, or if `b` strays sideways by `width`.
fn shared_line(a: Face, b: Face, width: f32) -> mat2x3f {
    let along = a.axes[0].xy / max(dot(a.axes[0].xy, a.axes[0].xy), 1e-20);
    let b_start = dot((b.origin - a.origin).xy, along);
    let b_length = dot(b.axes[0].xy, along);
    let s = saturate(vec2f(b_start, b_start + b_length));
    if s.x == s.y {
        return mat2x3f(vec3f(FAR), vec3f(FAR));
    }
    let t = (s - b_start) / b_length;
    let on_a = mat2x3f(a.origin + a.axes[0] * s.x, a.origin + a.axes[0] * s.y);
    let between = mat2x3f(b.origin + b.axes[0] * t.x, b.origin + b.axes[0] * t.y) - on_a;
    let is_aligned = max(length(between[0].xy), length(between[1].xy)) < width;
    let heights = select(vec2f(FAR), vec2f(between[0].z, between[1].z), is_aligned);
    return mat2x3f(vec3f(on_a[0].xy, heights.x), vec3f(on_a[1].xy, heights.y));
}

// The range of t for which start + t · (end − start) lies inside a face, seen along z. The range is
// empty, with x > y, if the edge misses the face. The edge may lie `sideways_slack` further out,
// across its own direction.
fn clip_edge(clip_face: Face, start: vec2f, end: vec2f, winding: f32, slack: f32, sideways_slack: f32) -> vec2f {
    if clip_face.first == CYLINDER {
        return clip_to_cap(clip_face, start, end, slack);
    }
    let sideways = vec2f(start.y - end.y, end.x - start.x) * (sideways_slack / max(distance(start, end), 1e-15));
    var span = vec2f(0.0, 1.0);
    var previous = polygon_vertex(clip_face, clip_face.count - 1u).xy;
    for (var k = 0u; k < clip_face.count; k++) {
        let vertex = polygon_vertex(clip_face, k).xy;
        let inward = winding * vec2f(previous.y - vertex.y, vertex.x - previous.x);
        let distances = vec2f(dot(inward, start - vertex), dot(inward, end - vertex))
            + (slack * length(inward) + abs(dot(sideways, inward)));
        let crossing = distances.x / select(distances.x - distances.y, 1.0, distances.x == distances.y);
        span.x = select(span.x, max(span.x, select(crossing, FAR, distances.y < 0.0)), distances.x < 0.0);
        span.y = select(span.y, min(span.y, crossing), distances.y < 0.0);
        previous = vertex;
    }
    return span;
}

// `clip_edge` for a cap. In the cap's own coordinates its rim is the unit circle.
fn clip_to_cap(cap: Face, start: vec2f, end: vec2f, slack: f32) -> vec2f {
    let u = cap.axes[0].xy;
    let v = cap.axes[1].xy;
    let to_local = mat2x2f(v.y, -u.y, -v.x, u.x) * (1.0 / (u.x * v.y - u.y * v.x));
    let p = to_local * (start - cap.origin.xy);
    let d = to_local * (end - start);
    let length_squared = max(dot(d, d), 1e-20);
    let t_closest = -dot(p, d) / length_squared;
    let closest = p + d * t_closest;
    let radius = 1.0 + slack / max(length(u), length(v));
    let chord_squared = radius * radius - dot(closest, closest);
    if chord_squared < 0.0 {
        return vec2f(1.0, 0.0);
    }
    let half_chord = sqrt(chord_squared / length_squared);
    return vec2f(max(t_closest - half_chord, 0.0), min(t_closest + half_chord, 1.0));
}

// Offers a point (u, v, separation) to all twelve directions, if it is within the margin.
fn add_candidate(c: Candidates, point: vec3f, margin: f32) -> Candidates {
    let p = vec3f(point.xy, select(FAR, point.z, point.z < margin));
    return Candidates(
        keep_furthest(c.first, p, vec2f(1.0, 0.0), DEPTH_WEIGHTS.x),
        keep_furthest(c.second, p, vec2f(0.866, 0.5), DEPTH_WEIGHTS.y),
        keep_furthest(c.third, p, vec2f(0.5, 0.866), DEPTH_WEIGHTS.z),
    );
}

// Keeps in each lane the point with the larger direction · (u, v) − depth_weight · separation. The
// four lanes' directions are `d` and its rotations by 90°.
fn keep_furthest(kept: Points, p: vec3f, d: vec2f, depth_weight: f32) -> Points {
    let gain = vec4f(d.x, -d.y, -d.x, d.y) * (p.x - kept.u) + vec4f(d.y, d.x, -d.y, -d.x) * (p.y - kept.v);
    let wins = (gain > depth_weight * (p.z - kept.height) + 1e-5) & vec4(p.z < FAR);
    return Points(
        select(kept.u, p.xxxx, wins),
        select(kept.v, p.yyyy, wins),
        select(kept.height, p.zzzz, wins),
    );
}

// The separation of the deepest candidate, or `FAR` if there is none.
fn min_separation(overlap: FaceOverlap) -> f32 {
    return min4(overlap.candidates.third.height);
}

// Adds GJK's witness point if clipping found nothing as deep, to within `tolerance`. At a vertex,
// or between skew edges, the two faces may not overlap at all.
fn add_witness(overlap: FaceOverlap, closest: Separation, margin: f32, tolerance: f32) -> FaceOverlap {
    let is_needed = min_separation(overlap) > closest.distance + tolerance;
    let point = vec3f((closest.point * overlap.frame).xy, select(FAR, closest.distance, is_needed));
    return FaceOverlap(overlap.frame, overlap.core_height, add_candidate(overlap.candidates, point, margin));
}

// Reduces the candidates to at most four contact points, on A's core.
fn overlap_contact(overlap: FaceOverlap, margin: f32, slack: f32) -> Contact {
    let kept = reduce_to_four(overlap.candidates, margin, CROSSING_MERGE_SLACKS * slack);
    let points = mat3x4f(kept.u, kept.v, vec4f(overlap.core_height)) * transpose(overlap.frame);
    return Contact(overlap.frame[2], points[0], points[1], points[2], kept.height);
}

// Moves the points from A's core to its surface.
fn offset_to_surface(c: Contact, radius: f32) -> Contact {
    return translated(c, c.normal * radius);
}

// How far a point may lie outside a face and still count, in metres.
fn clip_slack(a: ConvexShape, b: ConvexShape) -> f32 {
    let size = min(max3(a.half), select(FAR, max3(b.half), is_cylinder(b)));
    return min(0.1 * GRAZING_OVERLAP, 2e-4 * size) + 0.01 * (a.radius + b.radius);
}

// How much deeper than all clipped points the witness point must be, to be added. A rim curves away
// from the clipped points by an amount that scales with its radius.
fn witness_tolerance(a: ConvexShape, b: ConvexShape) -> f32 {
    let radii = select(vec2f(FAR), vec2f(side_radius(a), side_radius(b)), vec2(is_cylinder(a), is_cylinder(b)));
    return min(0.1 * GRAZING_OVERLAP, 0.01 * min(radii.x, radii.y));
}
