// Face clipping for two boxes: clips the incident face against the reference face, and reduces the
// result to four contact points.
//
// The vertices of the overlap are among twelve candidates: where each edge of the incident face
// enters the reference face, where it leaves, and the reference face's own vertices. They are
// computed four at a time, so there is no polygon of varying length as in Sutherland–Hodgman.

#import narrowphase/reduce

// The signs of a rectangle's four vertices, in order around it.
const CORNER_U = vec4f(1.0, -1.0, -1.0, 1.0);
const CORNER_V = vec4f(1.0, 1.0, -1.0, -1.0);

// The contact with `incident` as A. The reference face is the one across the local unit axis `face`
// of `reference`, widened by `slack`.
fn clip_faces(reference: ConvexShape, incident: ConvexShape, face: vec3f, margin: f32, slack: f32) -> Contact {
    let face_axis = reference.axes * face;
    let normal = face_axis * sign_nonzero(dot(face_axis, incident.center - reference.center));
    let frame = mat3x3f(reference.axes * face.zxy, reference.axes * face.yzx, normal);
    let half = vec2f(dot(reference.half, face.zxy), dot(reference.half, face.yzx)) + slack;

    // The incident box in the face's coordinates (u, v, height). Its incident face is the one that
    // is most opposed to the normal.
    let axes = transpose(frame) * scale_columns(incident.axes, incident.half);
    let local_normal = normal * incident.axes;
    let incident_axis = largest_axis(abs(local_normal));
    let center = (incident.center - reference.center) * frame - vec3f(0.0, 0.0, dot(reference.half, face));
    let face_center = center - axes * incident_axis * sign_nonzero(dot(local_normal, incident_axis));

    // From here (u, v) are relative to the incident box, which keeps them small on a wide floor.
    let rectangle = vec4f(-half - center.xy, half - center.xy);
    let clipped = candidates(
        rectangle,
        face_center - vec3f(center.xy, 0.0),
        axes * incident_axis.zxy,
        axes * incident_axis.yzx,
    );
    let p = reduce_to_four(clipped, margin, slack);
    let relative_height = select(vec4f(), p.height - center.z, p.height < vec4f(FAR));
    let local = mat3x4f(p.u, p.v, relative_height);
    let to_world = transpose(frame);
    return Contact(
        -normal,
        incident.center.x + local * to_world[0],
        incident.center.y + local * to_world[1],
        incident.center.z + local * to_world[2],
        p.height,
    );
}

// The twelve candidates. The incident face is `face_center` ± `half_s` ± `half_t`. The reference
// face is the rectangle (min u, min v, max u, max v).
fn candidates(rectangle: vec4f, face_center: vec3f, half_s: vec3f, half_t: vec3f) -> Candidates {
    let start = Points(
        face_center.x + CORNER_U * half_s.x + CORNER_V * half_t.x,
        face_center.y + CORNER_U * half_s.y + CORNER_V * half_t.y,
        face_center.z + CORNER_U * half_s.z + CORNER_V * half_t.z,
    );
    let edges = Points(start.u.yzwx - start.u, start.v.yzwx - start.v, start.height.yzwx - start.height);

    // Liang–Barsky clipping of the four incident edges.
    let inverse_u = safe_inverse(edges.u);
    let inverse_v = safe_inverse(edges.v);
    let u0 = (rectangle.x - start.u) * inverse_u;
    let u1 = (rectangle.z - start.u) * inverse_u;
    let v0 = (rectangle.y - start.v) * inverse_v;
    let v1 = (rectangle.w - start.v) * inverse_v;
    let enter = max(max(min(u0, u1), min(v0, v1)), vec4f(0.0));
    let leave = min(min(max(u0, u1), max(v0, v1)), vec4f(1.0));
    let hit = enter <= leave;

    // The rectangle's vertices as face_center + s · half_s + t · half_t. Those with |s|, |t| ≤ 1
    // lie under the incident face.
    let u = rectangle.zxxz;
    let v = rectangle.wwyy;
    let area = half_s.x * half_t.y - half_s.y * half_t.x;
    let s = ((u - face_center.x) * half_t.y - (v - face_center.y) * half_t.x) / area;
    let t = ((v - face_center.y) * half_s.x - (u - face_center.x) * half_s.y) / area;
    let heights = select(
        vec4f(FAR),
        face_center.z + s * half_s.z + t * half_t.z,
        max(abs(s), abs(t)) <= vec4f(1.0),
    );

    return Candidates(
        points_on_edges(start, edges, saturate(enter), hit),
        points_on_edges(start, edges, saturate(leave), hit & (leave < vec4f(1.0))),
        Points(u, v, heights),
    );
}

// 1 / x, kept finite.
fn safe_inverse(x: vec4f) -> vec4f {
    return 1.0 / select(x, vec4f(1e-12), abs(x) < vec4f(1e-12));
}

// The point at t on each of four edges. Lanes that are not `valid` are marked absent.
fn points_on_edges(start: Points, edges: Points, t: vec4f, valid: vec4<bool>) -> Points {
    return Points(
        start.u + t * edges.u,
        start.v + t * edges.v,
        select(vec4f(FAR), start.height + t * edges.height, valid),
    );
}
