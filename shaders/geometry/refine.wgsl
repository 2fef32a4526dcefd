// Makes GJK's result exact for a pair with a cylinder.
//
// On a curved surface the distance changes only with the square of an error in the normal, so GJK
// leaves the normal wrong by √ε, about a milliradian. But it does find the closest features: a
// vertex, an edge, a rim or a side. With those fixed, the gap along a normal n is smooth:
//
//     gap(n + δ) = gap + d · δ − δᵀ (H + gap) δ / 2
//
// where d leads from A's support point to B's, and H is the sum of the rims' Hessians. Newton's
// method finds its maximum. An edge or a side holds the normal perpendicular to itself.

#import geometry/support

// The best separating axis of two shapes, and their distance along it.
struct Separation {
    // The unit normal, from A to B.
    normal: vec3f,
    // Signed distance in metres, negative for an overlap.
    distance: f32,
    // The witness point: the point of A's core that is closest to B.
    point: vec3f,
}

// The part of a core that is furthest in some direction. A cylinder's is a part of its axis, to
// which `rim_offset` is to be added.
struct Feature {
    // A vertex, or the middle of an edge.
    point: vec3f,
    // The edge's unit direction, or zero for a vertex.
    direction: vec3f,
    // Zero for a vertex.
    half_length: f32,
    // A whole face is level to within LEVEL_SLOPE.
    is_face: bool,
}

// The exact separation of two cores, from GJK's. That is returned as it is at a polygon, where it
// is already exact, and if the features that it suggests turn out not to face each other.
fn refine_separation(a: ConvexShape, b: ConvexShape, closest: Separation) -> Separation {
    let on_a = support_feature(a, closest.normal);
    let on_b = support_feature(b, -closest.normal);
    // A nearly level cap may touch with its rim. That is tried, and must fit closely.
    let is_face = vec2(on_a.is_face, on_b.is_face);
    if all(is_face) || any(is_face & !vec2(is_cylinder(a), is_cylinder(b))) {
        return closest;
    }
    let perpendicular = cross(on_a.direction, on_b.direction);
    var normal = closest.normal;
    if length(perpendicular) > SIN_ALIGNED {
        normal = normalize(perpendicular) * sign_nonzero(dot(perpendicular, normal));
    } else {
        let ends = closest_points(on_a, on_b, vec3f(), vec3f());
        // Of two nearly parallel edges, the one that is not touched at its end holds the normal.
        let is_within_a = distance(ends[0], on_a.point) < 0.999 * on_a.half_length;
        let edge = select(on_a.direction, on_b.direction, on_b.half_length > 0.0 && !is_within_a);
        normal = normalize(normal - edge * dot(normal, edge));
        for (var k = 0u; k < REFINE_ITERATIONS; k++) {
            normal = newton_step(a, b, ends[1] - ends[0], edge, normal);
        }
    }

    let points = closest_points(on_a, on_b, rim_offset(a, normal), rim_offset(b, -normal));
    let between = points[1] - points[0];
    let gap = dot(between, normal);
    let tolerance = select(2.0 * LEVEL_SLOPE, CAP_REFINE_TOLERANCE, any(is_face))
        * (abs(gap) + max(side_radius(a), side_radius(b)));
    if distance(between, normal * gap) > tolerance || abs(gap - closest.distance) > tolerance {
        return closest;
    }
    return Separation(normal, gap, points[0]);
}

// The feature that is furthest along `direction`: the support vertex, or an edge at that vertex if
// it is level to within LEVEL_SLOPE.
fn support_feature(shape: ConvexShape, direction: vec3f) -> Feature {
    let face = support_face(shape, direction);
    let is_face = any(face.normal != vec3f()) && length(cross(face.normal, direction)) < LEVEL_SLOPE;
    var top: vec3f;
    var edge: vec3f;
    if is_cylinder(shape) || shape.radius > 0.0 {
        let half_axis = shape.axes[1] * (shape.half.y * sign_nonzero(dot(shape.axes[1], direction)));
        top = shape.center + half_axis;
        edge = -2.0 * half_axis;
    } else {
        var index = 0u;
        top = polygon_vertex(face, 0u);
        for (var k = 1u; k < face.count; k++) {
            let vertex = polygon_vertex(face, k);
            let is_higher = dot(vertex - top, direction) > 0.0;
            index = select(index, k, is_higher);
            top = select(top, vertex, is_higher);
        }
        let next = polygon_vertex(face, select(index + 1u, 0u, index + 1u == face.count)) - top;
        let previous = polygon_vertex(face, select(index, face.count, index == 0u) - 1u) - top;
        edge = select(next, previous, dot(normalize(previous) - normalize(next), direction) > 0.0);
    }
    let edge_length = length(edge);
    if abs(dot(edge, direction)) < LEVEL_SLOPE * edge_length {
        return Feature(top + 0.5 * edge, edge / edge_length, 0.5 * edge_length, is_face);
    }
    return Feature(top, vec3f(), 0.0, is_face);
}

// The closest points of two features, each moved by an offset.
fn closest_points(a: Feature, b: Feature, offset_a: vec3f, offset_b: vec3f) -> mat2x3f {
    let p = a.point + offset_a;
    let q = b.point + offset_b;
    let along = closest_on_segments(a.direction, b.direction, q - p, vec2f(a.half_length, b.half_length));
    return mat2x3f(p + a.direction * along.x, q + b.direction * along.y);
}

// One step δ = (H + gap)⁻¹ d across `normal`, and across `edge` too unless that is zero. `between`
// leads from A's feature to B's. Where the gap has no maximum, the normal stays.
fn newton_step(a: ConvexShape, b: ConvexShape, between: vec3f, edge: vec3f, normal: vec3f) -> vec3f {
    let has_edge = any(edge != vec3f());
    let second = select(any_perpendicular(normal), edge, has_edge);
    let tangents = mat2x3f(cross(second, normal), select(second, vec3f(), has_edge));
    let d = between + rim_offset(b, -normal) - rim_offset(a, normal);
    let rim_a = rim_curvature(a, normal) * tangents;
    let rim_b = rim_curvature(b, -normal) * tangents;
    var diagonal = rim_a * rim_a + rim_b * rim_b + dot(d, normal);
    diagonal.y = select(diagonal.y, diagonal.x, has_edge);
    let coupling = rim_a.x * rim_a.y + rim_b.x * rim_b.y;
    let determinant = diagonal.x * diagonal.y - coupling * coupling;
    let trace = diagonal.x + diagonal.y;
    if trace <= 0.0 || determinant <= 1e-5 * trace * trace {
        return normal;
    }
    let gradient = d * tangents;
    let turn = (diagonal.yx * gradient - coupling * gradient.yx) / determinant;
    return normalize(normal + tangents * clamp(turn, vec2f(-MAX_REFINE_TURN), vec2f(MAX_REFINE_TURN)));
}
