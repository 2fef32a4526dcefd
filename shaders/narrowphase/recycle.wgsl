// Keeps the manifolds of pairs that have barely moved, and queues the others by their shapes.
//
// A kept manifold's normal and lever arms stay frozen in the world, and only its separations follow
// the bodies. That is what holds tall towers. The idea is Erin Catto's, from Box3D.

#import common/activity
#import common/math
#import broadphase/manifold_slots

// Five lists of pairs: with none, one and two boxes, with a hull, and with a mesh. `convex` adds a sixth.
var<storage, read_write> worklists: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i >= atomicLoad(&atomic_status.pair_count) || atomic_halted() {
        return;
    }
    let pair = pairs[i];
    let slot = slot_of(i);
    if is_link(pair) {
        manifolds[slot] = stand_in(pair);
        return;
    }
    let a = aabbs[pair.a];
    let b = aabbs[pair.b];
    if has(pair.part, PAIR_FILTERED) || any(a.min > b.max) || any(b.min > a.max) {
        manifolds[slot].flags &= MANIFOLD_EVENT_STATE;
        return;
    }
    let trigger = has(a.flags | b.flags, COLLIDER_TRIGGER);
    if has(params.features, FEATURE_SLEEP) && !trigger && !is_active(a.flags, states[a.body]) && !is_active(b.flags, states[b.body]) {
        return;
    }
    // The first part of a crew speaks for all.
    if part_number(pair) % MESH_BATCH_SIZE != 0u {
        return;
    }
    let radii = vec2f(colliders[pair.a].radius, colliders[pair.b].radius);
    var is_kept = has(params.features, FEATURE_CONTACT_RECYCLING) && !trigger;
    for (var k = 0u; is_kept && k < min(part_count(pair), MESH_BATCH_SIZE); k++) {
        is_kept = has(manifolds[slot_of(i + k)].flags, MANIFOLD_BUILT) && recycle(slot_of(i + k), pair, radii);
    }
    if is_kept {
        return;
    }
    let shapes = colliders[pair.a].flags | colliders[pair.b].flags;
    if has(shapes, COLLIDER_MESH) {
        worklists[4u * capacities.pairs + atomicAdd(&atomic_status.mesh_count, 1u)] = i;
        return;
    } else if has(shapes, COLLIDER_HULL) {
        worklists[3u * capacities.pairs + atomicAdd(&atomic_status.convex_count, 1u)] = i;
        return;
    }
    switch u32(radii.x == 0.0) + u32(radii.y == 0.0) {
        case 0u: { worklists[atomicAdd(&atomic_status.round_round_count, 1u)] = i; }
        case 1u: { worklists[capacities.pairs + atomicAdd(&atomic_status.box_round_count, 1u)] = i; }
        default: { worklists[2u * capacities.pairs + atomicAdd(&atomic_status.box_box_count, 1u)] = i; }
    }
}

// To the contacts' passes a link is a manifold that is solved, but whose points are all absent.
fn stand_in(link: Pair) -> Manifold {
    var m = Manifold();
    m.flags = select(0u, MANIFOLD_HAS_POINTS, has(bodies[link.body_a].flags | bodies[link.body_b].flags, BODY_DYNAMIC));
    m.separation = vec4f(FAR);
    m.built_separation = m.separation;
    return m;
}

fn recycle(slot: u32, pair: Pair, radii: vec2f) -> bool {
    let m = manifolds[slot];
    let a = states[pair.body_a];
    let b = states[pair.body_b];
    let body_a = bodies[pair.body_a];
    let body_b = bodies[pair.body_b];
    let offset = (b.position - a.position) + (rotate(b.rotation, body_b.center) - rotate(a.rotation, body_a.center));
    // These take each body back to how it was turned when the manifold was built.
    let back_a = multiply(m.rotation_a, conjugate(a.rotation));
    let back_b = multiply(m.rotation_b, conjugate(b.rotation));

    let dynamic = vec2(has(body_a.flags, BODY_DYNAMIC), has(body_b.flags, BODY_DYNAMIC));
    let reach = select(vec2f(), vec2f(body_a.radius, body_b.radius), dynamic);
    let thickness = select(vec2f(FAR), vec2f(body_a.thickness, body_b.thickness), dynamic);
    let twist = 2.0 * length(multiply(back_b, conjugate(back_a)).xyz);
    var slip = distance(rotate(back_b, offset), m.offset) + twist * max(reach.x, reach.y);
    if !has(m.flags, MANIFOLD_HAS_POINTS) {
        // With no points to stop them, the bodies must stay apart through this step too.
        let swing = length(a.angular_velocity) * body_a.radius + length(b.angular_velocity) * body_b.radius;
        slip += (distance(a.velocity, b.velocity) + swing) * params.timestep;
    }
    let turn = max(dot(back_a.xyz, back_a.xyz), dot(back_b.xyz, back_b.xyz));
    let most_slip = min(CONTACT_MARGIN, RECYCLE_SHARE * min(thickness.x, thickness.y));
    if slip >= most_slip || turn >= RECYCLE_TURN || has(a.flags | b.flags, STATE_CONTACTS_STALE) {
        return false;
    }
    if has(m.flags, MANIFOLD_HAS_POINTS) {
        // A point r of a body has risen by n · (ΔR r − r) = (ΔR⁻¹ n − n) · r. A round shape's point
        // is taken on its core, so that rolling does not lift it.
        let tilt_a = rotate(back_a, m.normal) - m.normal;
        let tilt_b = rotate(back_b, m.normal) - m.normal;
        let rise = dot(m.normal, offset - m.offset)
            + dot(tilt_b, m.arm_b + m.normal * radii.y) - dot(tilt_a, m.arm_a - m.normal * radii.x);
        let tilt = tilt_b - tilt_a;
        manifolds[slot].separation = m.built_separation + rise
            + m.u * dot(tilt, m.tangent) + m.v * dot(tilt, cross(m.normal, m.tangent));
    }
    return true;
}
