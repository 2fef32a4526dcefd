// Contacts between two boxes. The separating axis test (SAT) picks one of the 15 axes. A face
// normal gives up to four points, by clipping. The cross product of two edges gives one.

#import narrowphase/manifold
#import narrowphase/clip

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !is_idle(item_index(id), status.box_box_count) {
        let i = worklists[2u * capacities.pairs + item_index(id)];
        let context = load_pair(i);
        store_manifold(i, context, collide(context.a, context.b, context.margin));
    }
}

// An edge-edge axis, in A's frame: the direction of an edge of each box, and the separation along
// their cross product.
struct EdgeAxis {
    edge_a: vec3f,
    edge_b: vec3f,
    gap: f32,
}

// The contact of two boxes, if they are within `margin`. A zero margin means a trigger.
fn collide(a: ConvexShape, b: ConvexShape, margin: f32) -> Contact {
    // B's axes and centre in A's frame, then the separations along each box's face normals.
    let rotation = transpose(a.axes) * b.axes;
    let abs_rotation = abs_matrix(rotation);
    let offset = (b.center - a.center) * a.axes;
    let gaps_a = abs(offset) - a.half - abs_rotation * b.half;
    let gaps_b = abs(offset * rotation) - b.half - a.half * abs_rotation;
    var edge_axis = EdgeAxis(vec3f(), vec3f(), -FAR);
    let radii_x = b.half.y * abs_rotation[2] + b.half.z * abs_rotation[1];
    test_edge_axes(&edge_axis, rotation[0], offset, a.half, radii_x);
    let radii_y = b.half.z * abs_rotation[0] + b.half.x * abs_rotation[2];
    test_edge_axes(&edge_axis, rotation[1], offset, a.half, radii_y);
    let radii_z = b.half.x * abs_rotation[1] + b.half.y * abs_rotation[0];
    test_edge_axes(&edge_axis, rotation[2], offset, a.half, radii_z);
    let face_gap = max(max3(gaps_a), max3(gaps_b));
    if max(face_gap, edge_axis.gap) >= margin {
        return no_contact();
    } else if margin == 0.0 {
        // A trigger only needs to know that the boxes overlap.
        return one_point(UP, a.center, face_gap);
    }

    // B's face wins a near tie with A's, and a face wins one with edges, so that rounding does not
    // pick the axis.
    let grazing_depth = min(GRAZING_OVERLAP, 0.02 * min(min3(a.half), min3(b.half)));
    let tie_margin = 0.1 * grazing_depth;
    var reference_is_a = max3(gaps_a) > max3(gaps_b) + tie_margin;
    var face = largest_axis(select(gaps_b, gaps_a, reference_is_a));
    if edge_axis.gap > face_gap + tie_margin {
        let axis = normalize(cross(edge_axis.edge_a, edge_axis.edge_b));
        let normal = axis * sign_nonzero(dot(axis, offset));
        let alignment_a = abs(normal);
        let alignment_b = abs(normal * rotation);
        if max(max3(alignment_a), max3(alignment_b)) < COS_ALIGNED {
            return edge_edge_contact(a, b, edge_axis, normal, rotation, offset);
        }
        // The edge axis is nearly a face normal, so use that face, which gives a full manifold.
        reference_is_a = max3(alignment_b) < COS_ALIGNED;
        face = largest_axis(select(alignment_b, alignment_a, reference_is_a));
    }

    // Boxes that barely overlap across the reference face meet only along an edge, as at the seam
    // between two tiles. They get no contact, so that they do not catch.
    if max3(select(gaps_b, gaps_a, reference_is_a) - FAR * face) > -grazing_depth {
        return no_contact();
    }
    var reference = b;
    var incident = a;
    if reference_is_a {
        reference = a;
        incident = b;
    }
    let contact = clip_faces(reference, incident, face, margin, 0.02 * grazing_depth);
    if reference_is_a {
        return flipped(contact);
    }
    return contact;
}

// Tests the three axes (an edge of A) × `edge` at once, and keeps the best so far. `radii_b` is B's
// projected radius on each unnormalised axis. Nearly parallel edges are skipped.
fn test_edge_axes(best: ptr<function, EdgeAxis>, edge: vec3f, offset: vec3f, half_a: vec3f, radii_b: vec3f) {
    let e = abs(edge);
    let sines = sqrt(e.yzx * e.yzx + e.zxy * e.zxy);
    let scaled_gaps = abs(cross(edge, offset)) - half_a.yzx * e.zxy - half_a.zxy * e.yzx - radii_b;
    let gaps = select(vec3f(-FAR), scaled_gaps / max(sines, vec3f(SIN_ALIGNED)), sines > vec3f(SIN_ALIGNED));
    if max3(gaps) > (*best).gap {
        *best = EdgeAxis(largest_axis(gaps), edge, max3(gaps));
    }
}

// The one contact point of an edge-edge axis: the closest point of A's supporting edge to B's.
fn edge_edge_contact(
    a: ConvexShape,
    b: ConvexShape,
    edge_axis: EdgeAxis,
    normal: vec3f,
    rotation: mat3x3f,
    offset: vec3f,
) -> Contact {
    let local_edge_b = largest_axis(abs(edge_axis.edge_b * rotation));
    let midpoint_a = signs_nonzero(normal) * a.half * (1.0 - edge_axis.edge_a);
    let midpoint_b = offset - rotation * (signs_nonzero(normal * rotation) * b.half * (1.0 - local_edge_b));
    let half_lengths = vec2f(dot(a.half, edge_axis.edge_a), dot(b.half, local_edge_b));
    let closest = closest_on_segments(
        edge_axis.edge_a,
        edge_axis.edge_b,
        midpoint_b - midpoint_a,
        half_lengths,
    );
    return one_point(
        a.axes * normal,
        a.center + a.axes * (midpoint_a + edge_axis.edge_a * closest.x),
        edge_axis.gap,
    );
}
