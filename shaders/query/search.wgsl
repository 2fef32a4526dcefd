// Scene queries against the world's BVH, for the user's casts and overlaps and for wheels and characters.
//
// The traversal yields the colliders whose AABBs the query may touch and that pass its filter. Each of
// these candidates is then tested exactly, in its own local frame. `query/build_bvh` describes the tree.

#import hierarchy/ancestors
#import geometry/shape_cast
#import geometry/raycast

fn no_hit() -> Hit {
    return Hit(vec3f(), NONE, vec3f(), 0.0);
}

// Old versions of lavapipe silently end every loop once a thread has run 65,535 iterations in all. This
// detects that with a loop of its own, which otherwise always runs until `remaining` is zero.
fn hit_driver_loop_limit() -> bool {
    var remaining = params.query_count | 4u;
    while remaining != 0u {
        remaining >>= 1u;
    }
    return remaining != 0u;
}

// Marks the hit as UNFINISHED if the driver cut the search short, so that the host does not trust it.
fn flag_if_unfinished(hit: Hit) -> Hit {
    return Hit(hit.point, select(hit.collider, UNFINISHED, hit_driver_loop_limit()), hit.normal, hit.distance);
}

// A ray query whose filter accepts what `body` collides with: no triggers, no layers that the layer in
// `flags` ignores, and not the body itself. The caller sets the origin, the direction and the distance.
fn query_from(body: u32, flags: u32) -> Query {
    let layer = flags >> LAYER_SHIFT;
    var query = Query();
    query.layers = ~params.ignored_layers[layer / 4u][layer % 4u];
    query.rotation = vec4f(0.0, 0.0, 0.0, 1.0);
    query.geometry_offset = NONE;
    query.excluded_flags = COLLIDER_TRIGGER;
    query.ignored_body = body;
    query.ignored_platform = NONE;
    return query;
}

// Starts a traversal along the query's ray, with every node grown by the shape's AABB and by `margin`.
fn colliders_near(query: Query, margin: f32) -> Walk {
    let extent = abs_matrix(matrix_from_quat(query.rotation)) * query.half + (query.radius + margin);
    return start_walk(params.collider_count, query.origin, query.direction, extent);
}

// Advances to the next collider that passes the filter and whose AABB the ray enters within
// `max_distance`. Returns its index, or NONE when there are no more.
fn next_collider(traversal: ptr<function, Walk>, query: Query, max_distance: f32) -> u32 {
    while (*traversal).node != 0u {
        let node = (*traversal).node;
        if node < (*traversal).leaves {
            let left = entry_into(*traversal, bvh[2u * node].min, bvh[2u * node].max, max_distance);
            let right = entry_into(*traversal, bvh[2u * node + 1u].min, bvh[2u * node + 1u].max, max_distance);
            descend(traversal, left, right);
            continue;
        }
        backtrack(traversal);
        // A leaf's `body` holds the index of its collider.
        let leaf = bvh[node];
        let body = colliders[leaf.body].body;
        let passes_filter = has(query.layers, 1u << (leaf.flags >> LAYER_SHIFT))
            && !has(leaf.flags, query.excluded_flags) && body != query.ignored_platform && body != NONE;
        if passes_filter {
            if !is_fixed_to(body, query.ignored_body) {
                return leaf.body;
            }
        }
    }
    return NONE;
}

// A collider to test, with the query transformed into that collider's local frame.
struct Candidate {
    collider: Collider,
    // From the collider's axes to the world's.
    rotation: vec4f,
    // The query's origin, relative to the collider's centre.
    origin: vec3f,
    direction: vec3f,
    // The query's shape, centred on zero.
    solid: Solid,
}

// Transforms the query into the local frame of collider `index`.
fn encounter(index: u32, query: Query) -> Candidate {
    let collider = colliders[index];
    let pose = stance_of(collider, states[collider.body], query.origin);
    let to_local = conjugate(pose.rotation);
    let axes = matrix_from_quat(multiply(to_local, query.rotation));
    let solid = Solid(vec3f(), axes, query.half, query.radius, query.geometry_offset);
    return Candidate(
        collider,
        pose.rotation,
        rotate(to_local, -pose.offset),
        rotate(to_local, query.direction),
        solid,
    );
}

// The closest hit of a ray. Each hit shortens the ray, which prunes the rest of the traversal.
fn first_on_ray(query: Query) -> Hit {
    var closest = no_hit();
    var max_distance = query.distance;
    var traversal = colliders_near(query, 0.0);
    loop {
        let index = next_collider(&traversal, query, max_distance);
        if index == NONE {
            break;
        }
        let candidate = encounter(index, query);
        let hit = cast_ray(candidate.collider, candidate.origin, candidate.direction, max_distance);
        if hit.travel < max_distance {
            max_distance = hit.travel;
            let point = query.origin + query.direction * max_distance;
            closest = Hit(point, index, rotate(candidate.rotation, hit.normal), max_distance);
        }
    }
    return closest;
}

// The first hit of a convex shape that moves along the query's ray, without rotating. Hits are ordered by
// where the shape gets as deep as `options` requires, but report the distance at which it touched.
fn first_in_way(query: Query, options: CastOptions) -> Hit {
    var closest = no_hit();
    var max_distance = query.distance;
    var traversal = colliders_near(query, options.touch);
    loop {
        let index = next_collider(&traversal, query, max_distance);
        if index == NONE {
            break;
        }
        let candidate = encounter(index, query);
        let motion = Motion(candidate.direction, vec3f(), vec3f());
        let hit =
            cast_solid(candidate.solid, candidate.collider, candidate.origin, motion, options, max_distance);
        if hit.sunk < max_distance {
            max_distance = hit.sunk;
            // From the closest point on the shape's core, across its radius and the gap, to the collider.
            let point = hit.gap.point + hit.gap.normal * (query.radius + hit.gap.width);
            closest = Hit(
                query.origin + rotate(candidate.rotation, point),
                index,
                -rotate(candidate.rotation, hit.gap.normal),
                hit.touched,
            );
        }
    }
    return closest;
}

// The smallest separation of the query's shape from the collider, in the collider's axes. Triangles that
// face away are skipped. The separation is FAR if nothing is within `max_distance`.
fn least_gap(candidate: Candidate, max_distance: f32) -> Gap {
    var closest = Gap(UP, FAR, vec3f());
    let extent = extent_of(candidate.solid) + max_distance;
    var traversal = pieces_near(candidate.collider, candidate.origin, vec3f(), extent);
    loop {
        let index = next_piece(&traversal, candidate.collider, 1.0, WHOLE);
        if index == NONE {
            break;
        }
        let piece = piece_of(candidate.collider, index, candidate.origin);
        if !faces_away(piece) {
            let first_axis = first_guess(candidate.solid, piece);
            let gap = gap_between(candidate.solid, piece, first_axis, max_distance, 0.0);
            if gap.width < min(closest.width, max_distance) {
                closest = gap;
            }
        }
    }
    return closest;
}
