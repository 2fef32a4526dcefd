// The first narrowphase kernel. It recycles the manifolds of pairs that have barely moved, and
// queues the other pairs for the kernel that handles their shapes.
//
// A recycled manifold's normal and lever arms stay fixed in world axes, and only its separations
// follow the bodies. That is what keeps tall stacks standing. The idea is Erin Catto's, from Box3D.

#import common/activity
#import common/math
#import broadphase/manifold_slots
#import geometry/convex_shape
#import narrowphase/separation

// Lists of pair indices, each `capacities.pairs` long. This kernel fills five: round–round,
// box–round, box–box, pairs that need GJK, and pairs with a mesh. `convex.wgsl` fills a sixth.
var<storage, read_write> worklists: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if i >= atomicLoad(&atomic_status.pair_count) || atomic_halted() {
        return;
    }
    let pair = pairs[i];
    let slot = manifold_slot(i);
    if is_link(pair) {
        manifolds[slot] = link_manifold(pair);
        return;
    }
    let a = aabbs[pair.a];
    let b = aabbs[pair.b];
    if has(pair.part, PAIR_FILTERED) || any(a.min > b.max) || any(b.min > a.max) {
        manifolds[slot].flags &= MANIFOLD_EVENT_STATE;
        return;
    }
    let is_trigger = has(a.flags | b.flags, COLLIDER_TRIGGER);
    // A pair with no active body keeps its manifold untouched.
    if has(params.features, FEATURE_SLEEP) && !is_trigger && !is_active(a.flags, states[a.body])
        && !is_active(b.flags, states[b.body]) {
        return;
    }
    // A mesh batch is recycled or rebuilt as a whole, by the thread of its first part.
    if part_number(pair) % MESH_BATCH_SIZE != 0u {
        return;
    }
    let radii = vec2f(colliders[pair.a].radius, colliders[pair.b].radius);
    var is_recycled = has(params.features, FEATURE_CONTACT_RECYCLING) && !is_trigger;
    for (var k = 0u; is_recycled && k < min(part_count(pair), MESH_BATCH_SIZE); k++) {
        is_recycled = has(manifolds[manifold_slot(i + k)].flags, MANIFOLD_BUILT)
            && recycle(manifold_slot(i + k), pair, radii);
    }
    if is_recycled {
        return;
    }
    let shape_flags = colliders[pair.a].flags | colliders[pair.b].flags;
    if has(shape_flags, COLLIDER_MESH) {
        worklists[4u * capacities.pairs + atomicAdd(&atomic_status.mesh_count, 1u)] = i;
        return;
    } else if has(shape_flags, COLLIDER_HULL) || has_large_shape(colliders[pair.a], colliders[pair.b]) {
        worklists[3u * capacities.pairs + atomicAdd(&atomic_status.convex_count, 1u)] = i;
        return;
    }
    // A box is a collider with no radius, so this counts the boxes.
    switch u32(radii.x == 0.0) + u32(radii.y == 0.0) {
        case 0u: { worklists[atomicAdd(&atomic_status.round_round_count, 1u)] = i; }
        case 1u: { worklists[capacities.pairs + atomicAdd(&atomic_status.box_round_count, 1u)] = i; }
        default: { worklists[2u * capacities.pairs + atomicAdd(&atomic_status.box_box_count, 1u)] = i; }
    }
}

// The contact passes see a link as a manifold that is solved, but whose points are all absent.
fn link_manifold(link: Pair) -> Manifold {
    var m = Manifold();
    m.flags = select(
        0u,
        MANIFOLD_HAS_POINTS,
        has(bodies[link.body_a].flags | bodies[link.body_b].flags, BODY_DYNAMIC),
    );
    m.separation = vec4f(FAR);
    m.built_separation = m.separation;
    return m;
}

// The angle by which collider `index` may turn against the `other` while `m`'s points are kept.
//
// A cylinder's points are not fixed in it. They move over its side as it rolls, which allows a small
// angle. They race around its rim while it pivots there on one or two of them, which allows none.
// On a very large round shape no points are kept either, because the offset between the centres,
// from which the separations would follow, is too coarse.
fn max_recycled_angle(m: Manifold, index: u32, other: u32) -> f32 {
    let collider = colliders[index];
    if round_radius(collider) > FLAT_RADIUS_RATIO * colliders[other].bounding_radius {
        return 0.0;
    } else if collider.geometry_offset != CYLINDER {
        return FAR;
    }
    let axis = rotate(multiply(states[collider.body].rotation, collider.rotation), UP);
    let is_on_cap = abs(dot(axis, m.normal)) > length(cross(axis, m.normal));
    let loaded_points = sum4(vec4f(m.normal_impulse > vec4f()));
    return select(CYLINDER_RECYCLE_MAX_ANGLE, 0.0, is_on_cap && loaded_points > 0.0 && loaded_points < 3.0);
}

// Returns whether the manifold can be kept, and if so updates its separations.
fn recycle(slot: u32, pair: Pair, radii: vec2f) -> bool {
    let m = manifolds[slot];
    let a = states[pair.body_a];
    let b = states[pair.body_b];
    let body_a = bodies[pair.body_a];
    let body_b = bodies[pair.body_b];
    let pose = pair_pose(m, pair);

    let dynamic = vec2(has(body_a.flags, BODY_DYNAMIC), has(body_b.flags, BODY_DYNAMIC));
    let radius = select(vec2f(), vec2f(body_a.radius, body_b.radius), dynamic);
    let thickness = select(vec2f(FAR), vec2f(body_a.thickness, body_b.thickness), dynamic);
    // `drift` bounds how far the bodies' points have moved against each other since then.
    let relative_angle = 2.0 * length(multiply(pose.undo_b, conjugate(pose.undo_a)).xyz);
    var drift = distance(rotate(pose.undo_b, pose.offset), m.offset) + relative_angle * max(radius.x, radius.y);
    if !has(m.flags, MANIFOLD_HAS_POINTS) {
        // With no points to stop them, the bodies must also stay apart throughout this step.
        let rotation_speed = length(a.angular_velocity) * body_a.radius
            + length(b.angular_velocity) * body_b.radius;
        drift += (distance(a.velocity, b.velocity) + rotation_speed) * params.timestep;
    } else if relative_angle >= min(max_recycled_angle(m, pair.a, pair.b), max_recycled_angle(m, pair.b, pair.a)) {
        return false;
    }
    // sin²(θ / 2), for each body's rotation θ.
    let sin_squared = vec2f(dot(pose.undo_a.xyz, pose.undo_a.xyz), dot(pose.undo_b.xyz, pose.undo_b.xyz));
    // The lean of a stack comes from its soft contacts, and is best ignored. The tilt of a deck is real.
    // A shaking table or a barge may carry whole stacks, so in their worlds every body counts as a deck.
    let is_deck = !dynamic | (radius > DECK_RADIUS_RATIO * vec2f(body_b.radius, body_a.radius))
        | vec2(has(world_of(pair.body_a).features, FEATURE_TILTING_DECKS));
    let max_rotation = select(vec2f(RECYCLE_MAX_ROTATION), vec2f(RECYCLE_MAX_DECK_ROTATION), is_deck);
    let max_drift = min(CONTACT_MARGIN, RECYCLE_MAX_DRIFT * min(thickness.x, thickness.y));
    if drift >= max_drift || any(sin_squared >= max_rotation)
        || has(a.flags | b.flags, STATE_CONTACTS_STALE) {
        return false;
    }
    if has(m.flags, MANIFOLD_HAS_POINTS) {
        manifolds[slot].separation = separations(m, pose, radii);
    }
    return true;
}
