// Finds the time of impact (TOI) of each pair with a CCD body, by a shape cast along the motion
// that the solver has produced. `ccd_clamp` then stops the body at that time, and the next step's
// contact resolves the collision.

#import hierarchy/ancestors
#import geometry/shape_cast

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, status.pair_count) {
        return;
    }
    times_of_impact[i] = TimeOfImpact(vec3f(), 1.0);
    let pair = pairs[i];
    let a = bodies[pair.body_a];
    let b = bodies[pair.body_b];
    // A pair with a mesh is listed in several parts, and the first casts against the whole mesh.
    if part_number(pair) != 0u || is_link(pair) || has(pair.part, PAIR_FILTERED)
        || !has(a.flags | b.flags, BODY_CCD) || are_fixed_together(pair) {
        return;
    }
    // The collider that is cast belongs to a CCD body, so it is never a mesh.
    let casts_a = has(a.flags, BODY_CCD);
    let ids = select(vec2u(pair.b, pair.a), vec2u(pair.a, pair.b), casts_a);
    let collider = colliders[ids.x];
    let other = colliders[ids.y];
    let thickness = min(select(b.thickness, a.thickness, casts_a), 2.0 * collider.bounding_radius);
    let toi = time_of_impact(collider, other, thickness);
    if toi < FAR {
        let is_mutual = has(a.flags & b.flags, BODY_CCD);
        let carried = translation_after_impact(
            toi,
            body_deltas[collider.body],
            body_deltas[other.body],
            is_mutual,
        );
        // No later cast checks the last iteration's carried translation. So in that iteration a
        // body is carried along only by one that is not dynamic, which nothing can stop.
        let is_unchecked = dispatch.iteration == CCD_ITERATIONS && has(a.flags & b.flags, BODY_DYNAMIC);
        times_of_impact[i] = TimeOfImpact(select(carried, vec3f(), is_unchecked), toi);
    }
}

// The time of impact in [0, 1], or −1 − toi for a trigger. The path is taken to be straight in the
// frame of `other`. Returns FAR for a miss.
fn time_of_impact(collider: Collider, other: Collider, thickness: f32) -> f32 {
    let delta = body_deltas[collider.body];
    let other_delta = body_deltas[other.body];
    let rotation = states[collider.body].rotation;
    let arm = rotate(rotation, collider.center - bodies[collider.body].center_of_mass);
    let to_other = conjugate(multiply(states[other.body].rotation, other.rotation));
    let start_offset = delta.start_center - other_delta.start_center;
    let end_offset = rotate(
        quat_from_angles(-other_delta.angular_displacement),
        start_offset + (delta.translation - other_delta.translation),
    );
    let motion = CastMotion(
        rotate(to_other, end_offset - start_offset),
        rotate(to_other, delta.angular_displacement - other_delta.angular_displacement),
        rotate(to_other, arm),
    );

    // A motion shorter than the allowed penetration cannot tunnel.
    let max_penetration = CCD_PENETRATION_FRACTION * thickness;
    let max_travel = length(motion.translation)
        + length(motion.angular_displacement) * (length(arm) + length(collider.half_extents));
    if max_travel < max_penetration {
        return FAR;
    }
    // A body with contacts may have sunk in a little, and must not trip on a surface that is level
    // with those contacts. So it gets a deeper threshold than a body in free flight.
    let grazing_depth = min(GRAZING_OVERLAP, 0.05 * thickness);
    var options = CastOptions(
        -0.5 * grazing_depth,
        select(-grazing_depth, -max_penetration, delta.is_constrained != 0u),
        CAST_HITS_FROM_INSIDE,
    );
    if has(collider.flags | other.flags, COLLIDER_TRIGGER) {
        options = CastOptions(0.0, 0.0, CAST_HITS_BACK_FACES);
    }
    let origin = rotate(to_other, start_offset + arm)
        - rotate(conjugate(other.rotation), other.center - bodies[other.body].center_of_mass);
    let shape = ConvexShape(
        vec3f(),
        matrix_from_quat(multiply(to_other, multiply(rotation, collider.rotation))),
        collider.half_extents,
        collider.radius,
        collider.geometry_offset,
    );
    let hit = cast_shape(shape, other, origin, motion, options, 1.0);
    if hit.hit_time < FAR && has(collider.flags | other.flags, COLLIDER_TRIGGER) {
        return -1.0 - hit.hit_time;
    }
    // A pair that touches from the start may move on until it reaches the hit distance.
    return select(hit.hit_time, hit.contact_time, hit.hit_time < FAR && hit.contact_time > 0.0);
}

// The translation that a stopped body makes in the rest of the step. It moves along with the point
// that it has hit, or it would never catch up with a moving body. Two CCD bodies that stop each
// other both take the shortest translation on the line segment between their two translations.
fn translation_after_impact(toi: f32, delta: BodyDelta, other_delta: BodyDelta, is_mutual: bool) -> vec3f {
    if is_mutual {
        let difference = other_delta.translation - delta.translation;
        let blend = saturate(-dot(delta.translation, difference) / max(dot(difference, difference), 1e-20));
        return (delta.translation + difference * blend) * (1.0 - toi);
    }
    let arm = (delta.start_center - other_delta.start_center)
        + (delta.translation - other_delta.translation) * toi;
    return other_delta.translation * (1.0 - toi)
        + (rotate(quat_from_angles(other_delta.angular_displacement * (1.0 - toi)), arm) - arm);
}
