// Lists the touching pairs of the selected bodies with their forces, so that the host need not read
// every manifold. A sleeping pair has the forces with which it fell asleep.
//
// The kernels run as `count`, a prefix scan of `scan_counts`, and `write`, so the list is in the order of
// the pairs.

#import broadphase/manifold_slots
#import common/math

// 1 for each pair that is listed. After the scan, its place in the list.
var<storage, read_write> scan_counts: array<u32>;

fn is_selected(body: u32) -> bool {
    return has(selected_bodies[body / 32u], 1u << (body % 32u));
}

@compute @workgroup_size(WORKGROUP)
fn count(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, status.pair_count) {
        return;
    }
    let pair = pairs[i];
    scan_counts[i] = u32(
        !is_link(pair) && part_number(pair) == 0u && (is_selected(pair.body_a) || is_selected(pair.body_b))
            && colliders[pair.a].body != NONE && colliders[pair.b].body != NONE
            && has(flags_of_parts(i), MANIFOLD_TOUCHING),
    );
}

@compute @workgroup_size(WORKGROUP)
fn write(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if atomic_halted() {
        return;
    }
    let pair_count = atomicLoad(&atomic_status.pair_count);
    if i == 0u {
        atomicStore(&atomic_status.listed_contact_count, select(0u, scan_counts[pair_count], pair_count > 0u));
    }
    if i < pair_count && scan_counts[i + 1u] != scan_counts[i] {
        contact_forces[scan_counts[i]] = contact_force(i);
    }
}

// Of the pair whose parts start at `first`. Their points and normals are weighted by their impulses.
fn contact_force(first: u32) -> ContactForce {
    let pair = pairs[first];
    // The arm of a large static body would round the point more coarsely.
    let is_from_a = has(bodies[pair.body_a].flags, BODY_DYNAMIC);
    var impulse = vec3f();
    var total_weight = 0.0;
    var arm = vec3f();
    var normal = vec3f();
    for (var i = first; i < first + part_count(pair); i++) {
        let m = manifolds[manifold_slot(i)];
        if has(m.flags, MANIFOLD_TOUCHING) {
            let plane = mat2x3f(m.tangent, cross(m.normal, m.tangent));
            let center_of_pressure = plane
                * (vec2f(dot(m.u, m.normal_impulse), dot(m.v, m.normal_impulse)) / max(sum4(m.normal_impulse), 1e-18));
            impulse += m.normal * m.total_impulse + plane * m.total_friction;
            // A running mean, which does not overflow however large or small the weights are.
            let weight = max(m.total_impulse, 1e-18);
            total_weight += weight;
            arm = mix(arm, select(m.arm_b, m.arm_a, is_from_a) + center_of_pressure, weight / total_weight);
            normal = mix(normal, m.normal, weight / total_weight);
        }
    }
    let body = select(pair.body_b, pair.body_a, is_from_a);
    let point = states[body].position + (rotate(states[body].rotation, bodies[body].center_of_mass) + arm);
    return ContactForce(point, pair.a, normal / max(length(normal), 1e-6), pair.b, impulse / params.timestep, 0u);
}
