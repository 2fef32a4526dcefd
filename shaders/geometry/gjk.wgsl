// The signed distance between two convex shapes, which is negative where they overlap.
//
//     distance = max over unit n of −h(n),   with h the support function of A − B
//
// Each iteration evaluates one direction n, and keeps a simplex of three vertices of the Minkowski
// difference A − B. While the shapes are apart this is GJK, which moves the simplex toward the
// origin. When they overlap, the simplex moves instead toward the origin's projection onto the best
// support plane so far. That point lies outside A − B, so no polytope has to be grown as in EPA.
// The idea is Ross Nordby's, from Bepuphysics.

#import geometry/refine

// A triangle in A − B. Repeated vertices make it a segment or a point.
struct Simplex {
    vertices: mat3x3f,
    // The support point of A from which each vertex comes.
    on_a: mat3x3f,
    // From the simplex's closest point to the goal of the search.
    to_goal: vec3f,
    // The point of A that corresponds to that closest point.
    witness: vec3f,
}

// The separation of two shapes' surfaces, searched from the axis `guess`.
//
// The search stops early once the distance is known to be at least `max_distance`. In an overlap it
// can converge on a face that is not the shallowest, so a penetration deeper than `trusted_depth`
// is checked against all face normals, and searched again from a better one.
fn gjk_separation(a: ConvexShape, b: ConvexShape, guess: vec3f, max_distance: f32, trusted_depth: f32) -> Separation {
    let radii = a.radius + b.radius;
    var closest = Separation(guess, 0.0, a.center);
    for (var attempt = 0u; attempt < 2u; attempt++) {
        closest = search_cores(a, b, closest.normal, max_distance + radii);
        if attempt == 1u || closest.distance >= -trusted_depth {
            break;
        }
        let face = shallowest_face(a, b);
        if face.w <= closest.distance + CAST_TOLERANCE {
            break;
        }
        closest.normal = face.xyz;
    }
    if (is_cylinder(a) || is_cylinder(b)) && closest.distance < max_distance + radii {
        closest = refine_separation(a, b, closest);
    }
    closest.distance -= radii;
    return closest;
}

// A first axis for GJK: a triangle's normal, or else the direction from A's centre to the closest
// point of B's box. On a wide floor that is already the answer.
fn initial_axis(a: ConvexShape, b: ConvexShape) -> vec3f {
    if b.geometry_offset == TRIANGLE {
        let normal = triangle_normal(b);
        return normal * sign_nonzero(dot(normal, b.axes[0] - a.center));
    }
    let local = (a.center - b.center) * b.axes;
    let outside = local - clamp(local, -b.half, b.half);
    if length(outside) > CAST_TOLERANCE {
        return -(b.axes * normalize(outside));
    }
    return -(b.axes * (largest_axis(abs(local) - b.half) * signs_nonzero(local)));
}

// Runs GJK on the two cores, without their radii.
fn search_cores(a: ConvexShape, b: ConvexShape, guess: vec3f, max_distance: f32) -> Separation {
    var best = Separation(guess, -FAR, a.center);
    var hint_a = initial_hint(a);
    var hint_b = initial_hint(b);
    var simplex = Simplex();
    var direction = guess;
    var rounding_error = 0.0;
    for (var iteration = 0u; iteration < MAX_GJK_ITERATIONS; iteration++) {
        let on_a = support(a, direction, &hint_a);
        let vertex = on_a - support(b, -direction, &hint_b);
        let gap = -dot(vertex, direction);
        let c = simplex.vertices;
        // The search has stalled if this direction is no better and gives no new vertex.
        let is_stalled = gap <= best.distance
            && (all(vertex == c[0]) || all(vertex == c[1]) || all(vertex == c[2]));
        if gap > best.distance {
            best = Separation(direction, gap, best.point);
        } else if is_stalled && length(simplex.to_goal) - max(best.distance, 0.0) < CAST_TOLERANCE {
            break;
        }
        if gap >= max_distance {
            break;
        } else if iteration == 0u || is_stalled {
            // Rounding can stall a simplex far from its goal. It then restarts from this vertex.
            simplex = Simplex(mat3x3f(vertex, vertex, vertex), mat3x3f(on_a, on_a, on_a), vec3f(), vec3f());
        }
        simplex = add_vertex(simplex, vertex, on_a, best.normal * max(-best.distance, 0.0));
        best.point = simplex.witness;
        // Converged once the bounds on the distance agree to within the vertices' rounding error.
        // The last direction is the more accurate normal, unless it is itself mostly rounding.
        rounding_error = max(rounding_error, 4e-7 * (max3(abs(on_a)) + max3(abs(vertex))));
        let goal_distance = length(simplex.to_goal);
        direction = simplex.to_goal / max(goal_distance, 1e-20);
        if goal_distance - max(best.distance, 0.0) <= rounding_error {
            best.normal = select(best.normal, direction, goal_distance > 100.0 * rounding_error);
            break;
        }
    }
    return best;
}

// Adds a vertex: of the three triangles that it forms with the old simplex's edges, returns the one
// that is closest to `goal`.
fn add_vertex(old: Simplex, vertex: vec3f, on_a: vec3f, goal: vec3f) -> Simplex {
    let r = goal - vertex;
    var vertices = old.vertices;
    // Only the choice is kept through the loop. A whole simplex would cost every kernel with GJK
    // some thirty registers.
    var best_edge = 0u;
    var best_weights = vec2f();
    var best_to_goal = old.to_goal;
    var min_squared = FAR;
    for (var k = 0u; k < 3u; k++) {
        let e = vertices[0] - vertex;
        let f = vertices[1] - vertex;
        // The closest point of the edge e. `weights` are its coordinates along e and f.
        let ee = max(dot(e, e), 1e-30);
        var weights = vec2f(saturate(dot(r, e) / ee), 0.0);
        var to_goal = r - e * weights.x;
        // On a long edge, rounding leaves a component along the edge, which would tilt the next
        // direction.
        to_goal -= e * select(0.0, dot(to_goal, e) / ee, weights.x > 0.0 && weights.x < 1.0);

        // The closest point of the interior. The normal is taken with the shorter of the other two
        // edges, since the cross product of a thin triangle's long edges is mostly rounding.
        let g = vertices[1] - vertices[0];
        let side = select(f, g, dot(g, g) < dot(f, f));
        let n = cross(e, side);
        let nn = dot(n, n);
        let interior = vec2f(dot(cross(r, f), n), dot(cross(e, r), n)) / max(nn, 1e-36);
        if nn > max(1e-10 * ee * dot(side, side), 1e-36) && min(interior.x, interior.y) >= 0.0
            && interior.x + interior.y <= 1.0 {
            weights = interior;
            to_goal = n * (dot(r, n) / nn);
        }
        if dot(to_goal, to_goal) < min_squared {
            min_squared = dot(to_goal, to_goal);
            best_edge = k;
            best_weights = weights;
            best_to_goal = to_goal;
        }
        vertices = mat3x3f(vertices[1], vertices[2], vertices[0]);
    }
    let ends = edge_ends(vertices, best_edge);
    let supports = edge_ends(old.on_a, best_edge);
    return Simplex(
        mat3x3f(vertex, ends[0], ends[1]),
        mat3x3f(on_a, supports[0], supports[1]),
        best_to_goal,
        on_a + (supports[0] - on_a) * best_weights.x + (supports[1] - on_a) * best_weights.y,
    );
}

// Columns k and k + 1, wrapping round. Indexing by a variable would put the matrix in scratch.
fn edge_ends(m: mat3x3f, k: u32) -> mat2x3f {
    return mat2x3f(
        select(select(m[0], m[1], k == 1u), m[2], k == 2u),
        select(select(m[1], m[2], k == 1u), m[0], k == 2u),
    );
}

// SAT over the face normals of both shapes. Returns the best axis, from A to B, and the cores'
// separation along it.
fn shallowest_face(a: ConvexShape, b: ConvexShape) -> vec4f {
    var hint_a = initial_hint(a);
    var hint_b = initial_hint(b);
    var best = vec4f(UP, -FAR);
    let faces_of_b = face_count(b);
    for (var k = 0u; k < faces_of_b + face_count(a); k++) {
        var normal: vec3f;
        if k < faces_of_b {
            normal = -face_normal(b, k, a);
        } else {
            normal = face_normal(a, k - faces_of_b, b);
        }
        let gap = dot(support(b, -normal, &hint_b) - support(a, normal, &hint_a), normal);
        best = select(best, vec4f(normal, gap), gap > best.w + CAST_TOLERANCE);
    }
    return best;
}
