// Checks speculative contacts against the path that their colliders will take.
//
// A speculative contact acts as an endless plane through the closest points. A ball that is about to
// clear an edge would hit that plane, and be knocked aside. So where a contact would act while its
// colliders pass each other, A is cast along its path. On a miss the contact is dropped. On a hit
// with another normal, it is rebuilt where the path meets B.
//
// Few pairs need this, so `list_pairs` queues them for `main`, whose threads then all have work.

#import geometry/shape_cast
#import narrowphase/spinning_points

@compute @workgroup_size(WORKGROUP)
fn list_pairs(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if !atomic_halted() && i < atomicLoad(&atomic_status.pair_count) && (spins_fast(i) || passes_by(i)) {
        worklists[atomicAdd(&atomic_status.cast_count, 1u)] = i;
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    check_listed_pairs(id, false);
}

// `main` for a world with only boxes, spheres and capsules. Every world runs this pass, and without
// the other shapes' code it compiles in a fraction of the time.
@compute @workgroup_size(WORKGROUP)
fn primitives_only(@builtin(global_invocation_id) id: vec3u) {
    check_listed_pairs(id, true);
}

fn check_listed_pairs(id: vec3u, are_primitives: bool) {
    let threads = capacities.pairs / PAIRS_PER_CAST_THREAD + 1u;
    // Only pairs with a moving body are listed, so the active blocks have a thread for each.
    let thread = active_index(id);
    for (var k = thread; thread < threads && !is_idle(k, status.cast_count); k += threads) {
        let i = worklists[k];
        if spins_fast(i) {
            drop_points_out_of_reach(pairs[i], manifold_slot(i));
        }
        if passes_by(i) {
            cast_pair(i, are_primitives);
        }
    }
}

// Whether pair i has contact points and a body that spins fast.
fn spins_fast(i: u32) -> bool {
    let pair = pairs[i];
    let spin = max(length(states[pair.body_a].angular_velocity), length(states[pair.body_b].angular_velocity));
    return spin * params.timestep > FAST_SPIN_ANGLE && !is_link(pair)
        && has(manifolds[manifold_slot(i)].flags, MANIFOLD_HAS_POINTS);
}

// A's displacement against B in this step.
fn travel_of(pair: Pair) -> vec3f {
    return (states[pair.body_a].velocity - states[pair.body_b].velocity) * params.timestep;
}

// The distance by which gravity may close what the velocities leave.
fn fall_distance() -> f32 {
    return MARGIN_ACCELERATION * params.timestep * params.timestep;
}

// Whether pair i has a speculative contact that would act while its colliders move across its normal.
fn passes_by(i: u32) -> bool {
    let m = &manifolds[manifold_slot(i)];
    // A contact that bears a load is real, and so is a link, whose separation is `FAR`.
    let gap = min4((*m).separation);
    if !has((*m).flags, MANIFOLD_HAS_POINTS) || gap <= CAST_TOLERANCE || gap >= FAR
        || any((*m).normal_impulse > vec4f()) {
        return false;
    }
    let travel = travel_of(pairs[i]);
    let closing = dot(travel, (*m).normal);
    return closing > 0.0 && closing + fall_distance() > gap
        && length(travel - (*m).normal * closing) > fall_distance();
}

fn cast_pair(i: u32, are_primitives: bool) {
    let pair = pairs[i];
    let travel = travel_of(pair);
    let gap = min4(manifolds[manifold_slot(i)].separation);
    let a = states[pair.body_a];
    let b = states[pair.body_b];
    var collider_a = colliders[pair.a];
    var collider_b = colliders[pair.b];
    if are_primitives {
        // These are their values already, but as constants they let the compiler drop branches.
        collider_a.geometry_offset = NONE;
        collider_b.geometry_offset = NONE;
        collider_b.flags &= ~COLLIDER_MESH;
    }
    let center_a = bodies[pair.body_a].center_of_mass;
    let center_b = bodies[pair.body_b].center_of_mass;
    // The cast leaves rotation out, so it counts as a hit what rotation could bring within reach.
    let reach = (max_rotation_speed(collider_a, a, center_a) + max_rotation_speed(collider_b, b, center_b))
        * params.timestep;
    if reach >= gap {
        return;
    }
    let rotation_b = multiply(b.rotation, collider_b.rotation);
    let to_b = conjugate(rotation_b);
    let origin = (a.position - b.position)
        + (rotate(a.rotation, collider_a.center) - rotate(b.rotation, collider_b.center));
    let shape = ConvexShape(
        vec3f(),
        matrix_from_quat(multiply(to_b, multiply(a.rotation, collider_a.rotation))),
        collider_a.half_extents,
        collider_a.radius,
        collider_a.geometry_offset,
    );
    let normal = manifolds[manifold_slot(i)].normal;
    // The path is followed for as long as it would take to get through the plane, with a fall to spare.
    let limit = clamp((gap + fall_distance()) / dot(travel, normal), 1.0, 4.0);
    let motion = CastMotion(rotate(to_b, travel), vec3f(), vec3f());
    let options = CastOptions(reach, reach, CAST_HITS_FROM_INSIDE);
    let hit = cast_shape(shape, collider_b, rotate(to_b, origin), motion, options, limit);

    // Either change leaves the manifold without `MANIFOLD_BUILT`, so that it is not recycled.
    let event_state = manifolds[manifold_slot(i)].flags & MANIFOLD_EVENT_STATE;
    if hit.hit_time == FAR {
        // A path that does not even reach the plane is no proof of a miss.
        if limit * dot(travel, normal) > gap {
            manifolds[manifold_slot(i)].flags = event_state;
        }
        return;
    }
    // A mesh has a manifold for each normal, and the hit may be another one's.
    let hit_normal = rotate(rotation_b, hit.closest.normal);
    if dot(hit_normal, normal) < COS_SAME_IMPACT && !has(collider_b.flags, COLLIDER_MESH) {
        let path = travel * hit.contact_time;
        let point = rotate(a.rotation, collider_a.center - center_a) + rotate(rotation_b, hit.closest.point)
            + hit_normal * collider_a.radius - path;
        let separation = hit.closest.distance + dot(path, hit_normal);
        let old = manifolds[manifold_slot(i)];
        // The lever arms are those of the moment of impact.
        var m = build_manifold(one_point(hit_normal, point, separation), old.tangent, old.offset);
        m.arm_b = point + path + hit_normal * hit.closest.distance - old.offset;
        m.flags |= event_state;
        m.offset = old.offset;
        m.rotation_a = old.rotation_a;
        m.rotation_b = old.rotation_b;
        manifolds[manifold_slot(i)] = m;
    }
}
