// Disables ghost contacts, so that a dynamic body does not catch on the seam between two flush
// static or kinematic colliders.
//
// A face contact keeps the body above that face's whole plane for the step. A second collider whose
// top is flush with the plane therefore cannot be hit from the side, and a contact with it that has
// any other normal is a ghost.

#import broadphase/manifold_slots
#import common/activity
#import geometry/support

// A thread reads its neighbours' HAS_POINTS while they write other bits of the same word.
var<storage, read_write> atomic_manifolds: array<SharedManifold>;

// A contact between a dynamic body and one that is not dynamic.
struct GroundContact {
    // The dynamic body's collider.
    collider: u32,
    // The static or kinematic collider.
    ground: u32,
    // The unit normal, from the dynamic body to the ground.
    normal: vec3f,
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if is_idle(i, status.pair_count) {
        return;
    }
    let contact = ground_contact(i);
    if contact.collider == NONE {
        return;
    }
    // A pair with no active body keeps its manifold untouched.
    let a = pairs[i].body_a;
    let b = pairs[i].body_b;
    if has(params.features, FEATURE_SLEEP) && !is_active(bodies[a].flags, states[a])
        && !is_active(bodies[b].flags, states[b]) {
        return;
    }
    let collider = colliders[contact.collider];
    let tolerance = select(GHOST_TOLERANCE_FLAT, GHOST_TOLERANCE_ROUND, round_radius(collider) > 0.0);
    let end = body_pair_offsets[collider.body + 1u];
    // Only contacts count toward the limit. The other pairs depend on when the list was last built.
    var contact_count = 0u;
    var is_ghost = false;
    for (var k = body_pair_offsets[collider.body]; k < end && contact_count < MAX_SEAM_CONTACTS; k++) {
        let index = body_pairs[k].value / 2u;
        contact_count += u32(has(atomicLoad(&atomic_manifolds[manifold_slot(index)].flags), MANIFOLD_HAS_POINTS));
        let other = ground_contact(index);
        if other.collider == contact.collider && other.ground != contact.ground
            && distance(other.normal, contact.normal) > tolerance {
            is_ghost = is_ghost || makes_ghost(other, contact, tolerance, states[collider.body].position);
        }
    }
    let m = &atomic_manifolds[manifold_slot(i)];
    let flags = atomicLoad(&(*m).flags);
    atomicStore(
        &(*m).flags,
        select(flags & ~MANIFOLD_GHOST, (flags | MANIFOLD_GHOST) & ~MANIFOLD_TOUCHING, is_ghost),
    );
    if is_ghost {
        (*m).normal_impulse = vec4f();
    }
}

// Pair i as a ground contact. `collider` is NONE unless the pair has contact points and exactly one
// dynamic body.
fn ground_contact(i: u32) -> GroundContact {
    let pair = pairs[i];
    let dynamic = vec2(
        has(bodies[pair.body_a].flags, BODY_DYNAMIC),
        has(bodies[pair.body_b].flags, BODY_DYNAMIC),
    );
    let m = &atomic_manifolds[manifold_slot(i)];
    if dynamic.x == dynamic.y || is_link(pair) || !has(atomicLoad(&(*m).flags), MANIFOLD_HAS_POINTS) {
        return GroundContact(NONE, NONE, vec3f());
    }
    let ids = select(vec2u(pair.b, pair.a), vec2u(pair.a, pair.b), dynamic.x);
    return GroundContact(ids.x, ids.y, (*m).normal * select(-1.0, 1.0, dynamic.x));
}

// Whether `face_contact` makes `suspect` a ghost: the first is on a face, the second has another
// normal, and the second's ground reaches just as high as that face.
fn makes_ghost(face_contact: GroundContact, suspect: GroundContact, tolerance: f32, origin: vec3f) -> bool {
    let floor = ground_shape(face_contact.ground, origin);
    let up = support_face(floor, -face_contact.normal).normal;
    // After both iterations, this is the top of the suspect's ground less the top of the face.
    var height_difference = 0.0;
    for (var k = 0u; k < 2u; k++) {
        let shape = ground_shape(select(face_contact.ground, suspect.ground, k == 1u), origin);
        var hint = initial_hint(shape);
        height_difference = dot(support(shape, up, &hint), up) + shape.radius - height_difference;
    }
    return length(up + face_contact.normal) <= tolerance && length(up + suspect.normal) > tolerance
        && abs(height_difference) < 0.2 * GRAZING_OVERLAP;
}

// A collider's shape, relative to `origin`. A mesh counts as its bounding box.
fn ground_shape(index: u32, origin: vec3f) -> ConvexShape {
    let collider = colliders[index];
    let pose = collider_pose(collider, states[collider.body], origin);
    return ConvexShape(
        pose.offset,
        matrix_from_quat(pose.rotation),
        collider.half_extents,
        collider.radius,
        select(NONE, collider.geometry_offset, has(collider.flags, COLLIDER_HULL)),
    );
}
