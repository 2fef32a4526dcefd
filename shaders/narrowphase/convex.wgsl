// Contacts between a convex hull and any convex shape, by GJK and face clipping.
//
// Most such pairs are still separated along the axis that their manifold has cached.
// `test_cached_axis` tries that axis first, and queues only the other pairs for `main`.

#import narrowphase/faces
#import narrowphase/manifold

@compute @workgroup_size(WORKGROUP)
fn test_cached_axis(@builtin(global_invocation_id) id: vec3u) {
    if item_index(id) >= atomicLoad(&atomic_status.convex_count) || atomic_halted() {
        return;
    }
    let i = worklists[3u * capacities.pairs + item_index(id)];
    let context = load_pair(i);
    let normal = starting_axis(i, context);
    var hint_a = initial_hint(context.a);
    var hint_b = initial_hint(context.b);
    let gap = dot(support(context.b, -normal, &hint_b) - support(context.a, normal, &hint_a), normal);
    if gap >= context.margin + (context.a.radius + context.b.radius) {
        store_manifold(i, context, separated_along(normal));
    } else {
        worklists[5u * capacities.pairs + atomicAdd(&atomic_status.gjk_count, 1u)] = i;
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if is_idle(item_index(id), status.gjk_count) {
        return;
    }
    let i = worklists[5u * capacities.pairs + item_index(id)];
    let context = load_pair(i);
    let a = context.a;
    let b = context.b;
    let guess = starting_axis(i, context);
    // A pair that already had contact points starts from a good axis, so GJK's result is trusted to
    // a greater depth.
    let trusted_depth = select(0.1 * GRAZING_OVERLAP, CONTACT_MARGIN, has_cached(i, MANIFOLD_HAS_POINTS));
    let closest = gjk_separation(a, b, guess, context.margin, trusted_depth);

    var contact = separated_along(closest.normal);
    if closest.distance < context.margin {
        let clipped = face_overlap(a, b, closest, context.margin, clip_slack(a, b));
        let overlap = add_witness(clipped, closest, context.margin);
        contact = offset_to_surface(overlap_contact(overlap, context.margin, clip_slack(a, b)), a.radius);
    }
    store_manifold(i, context, contact);
}

// Whether the pair's old manifold has `flag`, and no edit has made it stale.
fn has_cached(i: u32, flag: u32) -> bool {
    return has(manifolds[manifold_slot(i)].flags, flag)
        && !has(states[pairs[i].body_a].flags | states[pairs[i].body_b].flags, STATE_CONTACTS_STALE);
}

// The axis to start from: the cached one, if there is one.
fn starting_axis(i: u32, context: PairContext) -> vec3f {
    if has_cached(i, MANIFOLD_BUILT) {
        return manifolds[manifold_slot(i)].normal;
    }
    return initial_axis(context.a, context.b);
}

// A contact with no points, which carries a separating axis to be cached.
fn separated_along(normal: vec3f) -> Contact {
    return one_point(normal, vec3f(), FAR);
}
