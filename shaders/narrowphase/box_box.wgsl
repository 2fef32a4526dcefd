// Two boxes: the separating axis test, then a face clipped against a face, or two crossed edges.

#import narrowphase/manifold
#import narrowphase/clip

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !is_idle(item_index(id), status.box_box_count) {
        let i = worklists[2u * capacities.pairs + item_index(id)];
        let meeting = meet(i);
        store(i, meeting, collide(meeting.a, meeting.b, meeting.margin));
    }
}

// In A's frame: an edge of each box, and the gap across the two.
struct Edges {
    of_a: vec3f,
    of_b: vec3f,
    gap: f32,
}

fn collide(a: Solid, b: Solid, margin: f32) -> Contact {
    let turn = transpose(a.axes) * b.axes;
    let spread = abs_matrix(turn);
    let offset = (b.center - a.center) * a.axes;
    let gaps_a = abs(offset) - a.half - spread * b.half;
    let gaps_b = abs(offset * turn) - b.half - a.half * spread;
    var edges = Edges(vec3f(), vec3f(), -FAR);
    try_edges(&edges, turn[0], offset, a.half, b.half.y * spread[2] + b.half.z * spread[1]);
    try_edges(&edges, turn[1], offset, a.half, b.half.z * spread[0] + b.half.x * spread[2]);
    try_edges(&edges, turn[2], offset, a.half, b.half.x * spread[1] + b.half.y * spread[0]);
    let face_gap = max(max3(gaps_a), max3(gaps_b));
    if max(face_gap, edges.gap) >= margin {
        return no_contact();
    } else if margin == 0.0 {
        // A trigger asks only whether they overlap.
        return one_point(UP, a.center, face_gap);
    }

    // B's face wins a near tie, and a face beats edges, so that rounding does not pick the axis.
    let graze = min(GRAZING_OVERLAP, 0.02 * min(min3(a.half), min3(b.half)));
    let slop = 0.1 * graze;
    var on_a = max3(gaps_a) > max3(gaps_b) + slop;
    var face = largest_axis(select(gaps_b, gaps_a, on_a));
    if edges.gap > face_gap + slop {
        let across = normalize(cross(edges.of_a, edges.of_b));
        let normal = across * sign_nonzero(dot(across, offset));
        let in_a = abs(normal);
        let in_b = abs(normal * turn);
        if max(max3(in_a), max3(in_b)) < COS_ALIGNED {
            return crossed_edges(a, b, edges, normal, turn, offset);
        }
        on_a = max3(in_b) < COS_ALIGNED;
        face = largest_axis(select(in_b, in_a, on_a));
    }

    // Boxes that meet only along an edge, as on the seam between two tiles, must not catch.
    if max3(select(gaps_b, gaps_a, on_a) - FAR * face) > -graze {
        return no_contact();
    }
    var reference = b;
    var incident = a;
    if on_a {
        reference = a;
        incident = b;
    }
    let contact = clip_faces(reference, incident, face, margin, 0.02 * graze);
    if on_a {
        return flipped(contact);
    }
    return contact;
}

// Tests the three axes (an edge of A) × `edge` at once. `width_b` is B's reach along each.
fn try_edges(best: ptr<function, Edges>, edge: vec3f, offset: vec3f, half_a: vec3f, width_b: vec3f) {
    let e = abs(edge);
    let sines = sqrt(e.yzx * e.yzx + e.zxy * e.zxy);
    let widths = abs(cross(edge, offset)) - half_a.yzx * e.zxy - half_a.zxy * e.yzx - width_b;
    let gaps = select(vec3f(-FAR), widths / max(sines, vec3f(SIN_ALIGNED)), sines > vec3f(SIN_ALIGNED));
    if max3(gaps) > (*best).gap {
        *best = Edges(largest_axis(gaps), edge, max3(gaps));
    }
}

fn crossed_edges(a: Solid, b: Solid, edges: Edges, normal: vec3f, turn: mat3x3f, offset: vec3f) -> Contact {
    let along_b = largest_axis(abs(edges.of_b * turn));
    let middle_a = signs_nonzero(normal) * a.half * (1.0 - edges.of_a);
    let middle_b = offset - turn * (signs_nonzero(normal * turn) * b.half * (1.0 - along_b));
    let reach = vec2f(dot(a.half, edges.of_a), dot(b.half, along_b));
    let at = nearest_on_segments(edges.of_a, edges.of_b, middle_b - middle_a, reach);
    return one_point(a.axes * normal, a.center + a.axes * (middle_a + edges.of_a * at.x), edges.gap);
}
