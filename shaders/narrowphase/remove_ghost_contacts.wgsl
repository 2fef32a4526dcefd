// Keeps a body from catching on the seam between two flush colliders that are not dynamic.
//
// A contact with a face holds the body above that face's whole plane for the step. So a second collider that
// lies flush under the plane cannot be hit from the side, and a contact with another normal is a ghost.

#import broadphase/manifold_slots
#import geometry/support

// A pair as its dynamic body sees it.
struct Footing {
    own: u32,
    ground: u32,
    // From the body to the ground.
    normal: vec3f,
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, status.pair_count) {
        return;
    }
    let footing = footing_of(i);
    if footing.own == NONE {
        return;
    }
    let own = colliders[footing.own];
    let bump = select(FLAT_BUMP, ROUND_BUMP, own.radius > 0.0);
    let first = body_pair_offsets[own.body];
    var is_ghost = false;
    for (var k = first; k < min(body_pair_offsets[own.body + 1u], first + MAX_SEAM_PAIRS); k++) {
        let other = footing_of(body_pairs[k].value / 2u);
        if other.own == footing.own && other.ground != footing.ground && distance(other.normal, footing.normal) > bump {
            is_ghost = is_ghost || covers(other, footing, bump, states[own.body].position);
        }
    }
    let m = &manifolds[slot_of(i)];
    (*m).flags = select((*m).flags & ~MANIFOLD_GHOST, ((*m).flags | MANIFOLD_GHOST) & ~MANIFOLD_TOUCHING, is_ghost);
    if is_ghost {
        (*m).normal_impulse = vec4f();
    }
}

// `own` is NONE unless it has points, and just one of its bodies is dynamic.
fn footing_of(i: u32) -> Footing {
    let pair = pairs[i];
    let dynamic = vec2(has(bodies[pair.body_a].flags, BODY_DYNAMIC), has(bodies[pair.body_b].flags, BODY_DYNAMIC));
    if dynamic.x == dynamic.y || is_link(pair) || !has(manifolds[slot_of(i)].flags, MANIFOLD_HAS_POINTS) {
        return Footing(NONE, NONE, vec3f());
    }
    let ids = select(vec2u(pair.b, pair.a), vec2u(pair.a, pair.b), dynamic.x);
    return Footing(ids.x, ids.y, manifolds[slot_of(i)].normal * select(-1.0, 1.0, dynamic.x));
}

// Whether `footing` is on a face, and `other` is askew on a collider that reaches just as high.
fn covers(footing: Footing, other: Footing, bump: f32, origin: vec3f) -> bool {
    let floor = ground_solid(footing.ground, origin);
    let up = face_toward(floor, -footing.normal).normal;
    var step = 0.0;
    for (var k = 0u; k < 2u; k++) {
        let solid = ground_solid(select(footing.ground, other.ground, k == 1u), origin);
        var summit = foot_of(solid);
        step = dot(support(solid, up, &summit), up) + solid.radius - step;
    }
    return length(up + footing.normal) <= bump && length(up + other.normal) > bump && abs(step) < 0.2 * GRAZING_OVERLAP;
}

// A mesh counts as the box around it.
fn ground_solid(index: u32, origin: vec3f) -> Solid {
    let collider = colliders[index];
    let stance = stance_of(collider, states[collider.body], origin);
    return Solid(stance.offset, matrix_from_quat(stance.rotation), collider.half, collider.radius, select(NONE, collider.geometry_offset, has(collider.flags, COLLIDER_HULL)));
}
