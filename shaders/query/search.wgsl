// Scene queries against the world's BVH, for the user's casts and overlaps and for wheels and
// characters.
//
// The traversal yields the colliders whose AABBs the query may touch and that pass its filter. Each
// of these candidates is then tested exactly, in its own local frame. `query/build_bvh` describes
// the tree.

#import hierarchy/ancestors
#import geometry/shape_cast
#import geometry/raycast

fn no_hit() -> Hit {
    return Hit(vec3f(), NONE, vec3f(), 0.0);
}

// Old versions of lavapipe silently end every loop once a thread has run 65,535 iterations in all.
// This detects that with a loop of its own, which otherwise always runs until `remaining` is zero.
fn hit_driver_loop_limit() -> bool {
    var remaining = params.query_count | 4u;
    while remaining != 0u {
        remaining >>= 1u;
    }
    return remaining != 0u;
}

// Marks the hit as UNFINISHED if the driver cut the search short, so that the host does not trust
// it.
fn flag_if_unfinished(hit: Hit) -> Hit {
    return Hit(hit.point, select(hit.collider, UNFINISHED, hit_driver_loop_limit()), hit.normal, hit.distance);
}

// A ray query whose filter accepts what `body` collides with: no triggers, no layers that the layer
// in `flags` ignores, and not the body itself. The caller sets the origin, the direction and the
// distance.
fn query_for_body(body: u32, flags: u32) -> Query {
    var query = Query();
    query.world = world_index_of(body);
    query.layers = ~layers_ignored_by(flags, query.world);
    query.rotation = vec4f(0.0, 0.0, 0.0, 1.0);
    query.geometry_offset = NONE;
    query.excluded_flags = COLLIDER_TRIGGER;
    query.ignored_body = body;
    query.ignored_platform = NONE;
    return query;
}

// Starts a traversal along the query's ray, with every node grown by the shape's AABB and by
// `margin`.
fn begin_query(query: Query, margin: f32) -> BvhTraversal {
    let extent = abs_matrix(matrix_from_quat(query.rotation)) * query.half_extents + (query.radius + margin);
    return begin_traversal(worlds_at(query.world).leaf_count, query.origin, query.direction, extent);
}

// Advances to the next collider that passes the filter and whose AABB the ray enters within
// `max_distance`. Returns its index, or NONE when there are no more.
fn next_collider(traversal: ptr<function, BvhTraversal>, query: Query, max_distance: f32) -> u32 {
    let base = 2u * worlds_at(query.world).first_leaf;
    while (*traversal).node != 0u {
        let node = (*traversal).node;
        if node < (*traversal).leaf_count {
            let child = base + 2u * node;
            let left = aabb_entry(*traversal, bvh[child].min, bvh[child].max, max_distance);
            let right = aabb_entry(*traversal, bvh[child + 1u].min, bvh[child + 1u].max, max_distance);
            descend(traversal, left, right);
            continue;
        }
        backtrack(traversal);
        // A leaf's `body` holds the index of its collider.
        let leaf = bvh[base + node];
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
    shape: ConvexShape,
}

// Transforms the query into the local frame of collider `index`.
fn load_candidate(index: u32, query: Query) -> Candidate {
    let collider = colliders[index];
    let pose = collider_pose(collider, states[collider.body], query.origin);
    let to_local = conjugate(pose.rotation);
    let axes = matrix_from_quat(multiply(to_local, query.rotation));
    let shape = ConvexShape(vec3f(), axes, query.half_extents, query.radius, query.geometry_offset);
    return Candidate(
        collider,
        pose.rotation,
        rotate(to_local, -pose.offset),
        rotate(to_local, query.direction),
        shape,
    );
}

// The closest hit of a ray. Each hit shortens the ray, which prunes the rest of the traversal.
fn closest_ray_hit(query: Query) -> Hit {
    var closest = no_hit();
    var max_distance = query.distance;
    var traversal = begin_query(query, 0.0);
    loop {
        let index = next_collider(&traversal, query, max_distance);
        if index == NONE {
            break;
        }
        let candidate = load_candidate(index, query);
        let hit = cast_ray(candidate.collider, candidate.origin, candidate.direction, max_distance);
        if hit.distance < max_distance {
            max_distance = hit.distance;
            let point = query.origin + query.direction * max_distance;
            closest = Hit(point, index, rotate(candidate.rotation, hit.normal), max_distance);
        }
    }
    return closest;
}

// The first hit of a convex shape that moves along the query's ray, without rotating. Hits are
// ordered by where the shape gets as deep as `options` requires, but report the distance at which
// it touched.
fn closest_shape_hit(query: Query, options: CastOptions) -> Hit {
    var closest = no_hit();
    var max_distance = query.distance;
    var traversal = begin_query(query, options.contact_distance);
    loop {
        let index = next_collider(&traversal, query, max_distance);
        if index == NONE {
            break;
        }
        let candidate = load_candidate(index, query);
        let motion = CastMotion(candidate.direction, vec3f(), vec3f());
        let hit =
            cast_shape(candidate.shape, candidate.collider, candidate.origin, motion, options, max_distance);
        if hit.hit_time < max_distance {
            max_distance = hit.hit_time;
            // From the closest point on the shape's core, across its radius and the gap, to the
            // collider.
            let point = hit.closest.point + hit.closest.normal * (query.radius + hit.closest.distance);
            closest = Hit(
                query.origin + rotate(candidate.rotation, point),
                index,
                -rotate(candidate.rotation, hit.closest.normal),
                hit.contact_time,
            );
        }
    }
    return closest;
}

// The smallest separation of the query's shape from the collider, in the collider's axes. Triangles
// that face away are skipped. The separation is FAR if nothing is within `max_distance`.
fn min_separation(candidate: Candidate, max_distance: f32) -> Separation {
    var closest = Separation(UP, FAR, vec3f());
    let extent = aabb_half_extents(candidate.shape) + max_distance;
    var traversal = traverse_pieces(candidate.collider, candidate.origin, vec3f(), extent);
    loop {
        let index = next_piece(&traversal, candidate.collider, 1.0, WHOLE_MESH);
        if index == NONE {
            break;
        }
        let piece = piece_shape(candidate.collider, index, candidate.origin);
        if !is_back_facing(piece) {
            let first_axis = initial_axis(candidate.shape, piece);
            let gap = gjk_separation(candidate.shape, piece, first_axis, max_distance, 0.0);
            if gap.distance < min(closest.distance, max_distance) {
                closest = gap;
            }
        }
    }
    return closest;
}
