// Contacts by GJK and face clipping, for convex pairs with a hull, a cylinder or a large round shape.
//
// Most such pairs are still separated along the axis that their manifold has cached.
// `test_cached_axis` tries that axis first, and queues only the other pairs for `main`.

#import narrowphase/faces
#import narrowphase/large_round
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
    // Measured from a large shape's distant centre, the gap is too coarse.
    let is_precise = !has_large_shape(colliders[pairs[i].a], colliders[pairs[i].b]);
    if is_precise && gap >= context.margin + (context.a.radius + context.b.radius) {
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
    var a = context.a;
    var b = context.b;
    var ids = vec2u(pairs[i].a, pairs[i].b);
    var guess = starting_axis(i, context);
    var turn = relative_turn(pairs[i]);
    // A large shape becomes B, and the small one's centre the origin.
    let is_swapped = is_much_larger(colliders[ids.x], colliders[ids.y]);
    if is_swapped {
        a = context.b;
        b = context.a;
        ids = ids.yx;
        guess = -guess;
        turn = -turn;
    }
    let is_large = is_much_larger(colliders[ids.y], colliders[ids.x]);
    let origin = select(vec3f(), a.center, is_large);
    a.center -= origin;
    b.center -= origin;

    let surface = surface_under(colliders[ids.x], colliders[ids.y], b.axes);
    let size = colliders[ids.x].bounding_radius;
    let reach = 2.0 * (size + context.margin);
    if surface.radius > 0.0 {
        b = ConvexShape(b.center, b.axes, surface.half_length * UP, surface.radius, NONE);
        guess = initial_axis(a, b);
    } else if is_large && side_radius(b) > FLAT_RADIUS_RATIO * size {
        b = flat_side(b, reach);
    }
    // On a surface that is this flat, the patch goes under the small shape's centre.
    let is_flat = surface.radius > FLAT_RADIUS_RATIO * size;
    var closest = Separation();
    if !is_flat {
        // A pair that already had contact points starts from a good axis, so GJK's result is
        // trusted to a greater depth.
        let trusted_depth = select(0.1 * GRAZING_OVERLAP, CONTACT_MARGIN, has_cached(i, MANIFOLD_HAS_POINTS));
        closest = gjk_separation(a, b, guess, context.margin, trusted_depth);
    }
    if surface.radius > 0.0 {
        let point = select(touching_point(a, b, closest), vec3f(), is_flat);
        b = patch_under(surface, point, size);
        var hint = initial_hint(a);
        closest = separation_from_patch(a, b, select(point, support(a, -b.axes[1], &hint), is_flat));
    } else if is_large && is_cylinder(b) {
        b = curved_side(a, b, closest, size, reach);
    }

    var contact = separated_along(closest.normal);
    if closest.distance < context.margin {
        let clipped = face_overlap(a, b, closest, turn, context.margin, clip_slack(a, b));
        let overlap = add_witness(clipped, closest, context.margin, witness_tolerance(a, b));
        contact = offset_to_surface(overlap_contact(overlap, context.margin, clip_slack(a, b)), a.radius);
    }
    if is_swapped {
        contact = flipped(contact);
    }
    contact = translated(contact, origin);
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
