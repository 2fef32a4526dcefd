// Finds the colliders of the world that a query meets.

#import hierarchy/ancestors
#import geometry/shape_cast
#import geometry/raycast

fn no_hit() -> Hit {
    return Hit(vec3f(), NONE, vec3f(), 0.0);
}

// Old lavapipe silently ends every loop once a thread has made 65,535 rounds in all. Then it ends this one early too.
fn were_loops_cut() -> bool {
    var rest = params.query_count | 4u;
    while rest != 0u {
        rest >>= 1u;
    }
    return rest != 0u;
}

fn unless_cut(hit: Hit) -> Hit {
    return Hit(hit.point, select(hit.collider, UNFINISHED, were_loops_cut()), hit.normal, hit.distance);
}

// A ray that sees what a body would collide with.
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

fn colliders_near(query: Query, more: f32) -> Walk {
    let extent = abs_matrix(matrix_from_quat(query.rotation)) * query.half + (query.radius + more);
    return start_walk(params.collider_count, query.origin, query.direction, extent);
}

// NONE after the last.
fn next_collider(walk: ptr<function, Walk>, query: Query, limit: f32) -> u32 {
    while (*walk).node != 0u {
        let node = (*walk).node;
        if node < (*walk).leaves {
            let left = entry_into(*walk, bvh[2u * node].min, bvh[2u * node].max, limit);
            descend(walk, left, entry_into(*walk, bvh[2u * node + 1u].min, bvh[2u * node + 1u].max, limit));
            continue;
        }
        backtrack(walk);
        let leaf = bvh[node];
        let body = colliders[leaf.body].body;
        if has(query.layers, 1u << (leaf.flags >> LAYER_SHIFT)) && !has(leaf.flags, query.excluded_flags) && body != query.ignored_platform && body != NONE {
            if !is_fixed_to(body, query.ignored_body) {
                return leaf.body;
            }
        }
    }
    return NONE;
}

// A collider, and a query in its axes.
struct Encounter {
    collider: Collider,
    rotation: vec4f,
    // From the collider's centre.
    origin: vec3f,
    direction: vec3f,
    solid: Solid,
}

fn encounter(index: u32, query: Query) -> Encounter {
    let collider = colliders[index];
    let stance = stance_of(collider, states[collider.body], query.origin);
    let back = conjugate(stance.rotation);
    let solid = Solid(vec3f(), matrix_from_quat(multiply(back, query.rotation)), query.half, query.radius, query.geometry_offset);
    return Encounter(collider, stance.rotation, rotate(back, -stance.offset), rotate(back, query.direction), solid);
}

fn first_on_ray(query: Query) -> Hit {
    var first = no_hit();
    var limit = query.distance;
    var walk = colliders_near(query, 0.0);
    loop {
        let index = next_collider(&walk, query, limit);
        if index == NONE {
            break;
        }
        let met = encounter(index, query);
        let hit = cast_ray(met.collider, met.origin, met.direction, limit);
        if hit.travel < limit {
            limit = hit.travel;
            first = Hit(query.origin + query.direction * limit, index, rotate(met.rotation, hit.normal), limit);
        }
    }
    return first;
}

fn first_in_way(query: Query, goals: CastOptions) -> Hit {
    var first = no_hit();
    var limit = query.distance;
    var walk = colliders_near(query, goals.touch);
    loop {
        let index = next_collider(&walk, query, limit);
        if index == NONE {
            break;
        }
        let met = encounter(index, query);
        let stop = cast_solid(met.solid, met.collider, met.origin, Motion(met.direction, vec3f(), vec3f()), goals, limit);
        if stop.sunk < limit {
            limit = stop.sunk;
            let point = stop.gap.point + stop.gap.normal * (query.radius + stop.gap.width);
            first = Hit(query.origin + rotate(met.rotation, point), index, -rotate(met.rotation, stop.gap.normal), stop.touched);
        }
    }
    return first;
}

// The least gap to the fronts of a collider's pieces, in its axes, or FAR if none is within `reach`.
fn least_gap(met: Encounter, reach: f32) -> Gap {
    var least = Gap(UP, FAR, vec3f());
    var walk = pieces_near(met.collider, met.origin, vec3f(), extent_of(met.solid) + reach);
    loop {
        let index = next_piece(&walk, met.collider, 1.0, WHOLE);
        if index == NONE {
            break;
        }
        let piece = piece_of(met.collider, index, met.origin);
        if !faces_away(piece) {
            let gap = gap_between(met.solid, piece, first_guess(met.solid, piece), reach, 0.0);
            if gap.width < min(least.width, reach) {
                least = gap;
            }
        }
    }
    return least;
}
