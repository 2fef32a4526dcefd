// Casts each continuous pair along the motion that the solver has given it, and finds where it would
// pass into or through. `arrest` stops it there, and the next step's contact answers the blow.

#import hierarchy/ancestors
#import geometry/shape_cast

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, status.pair_count) {
        return;
    }
    times_of_impact[i] = TimeOfImpact(vec3f(), FAR);
    let pair = pairs[i];
    let a = bodies[pair.body_a];
    let b = bodies[pair.body_b];
    if part_number(pair) != 0u || is_link(pair) || has(pair.part, PAIR_FILTERED) || !has(a.flags | b.flags, BODY_CCD) || are_fixed_together(pair) {
        return;
    }
    // The one that is cast is continuous, and never a mesh.
    let is_a = has(a.flags, BODY_CCD);
    let ids = select(vec2u(pair.b, pair.a), vec2u(pair.a, pair.b), is_a);
    let own = colliders[ids.x];
    let other = colliders[ids.y];
    let thickness = min(select(b.thickness, a.thickness, is_a), 2.0 * own.bounding_radius);
    let share = share_until_impact(own, other, thickness);
    if share < FAR {
        let is_mutual = has(a.flags & b.flags, BODY_CCD);
        let ride = ride_from(share, body_deltas[own.body], body_deltas[other.body], is_mutual);
        // Nothing checks a last ride, so only what cannot be stopped may give one.
        times_of_impact[i] = TimeOfImpact(select(ride, vec3f(), dispatch.iteration == CCD_ITERATIONS && has(a.flags & b.flags, BODY_DYNAMIC)), share);
    }
}

// In the other's frame the path is taken to be straight.
fn share_until_impact(own: Collider, other: Collider, thickness: f32) -> f32 {
    let moved = body_deltas[own.body];
    let carried = body_deltas[other.body];
    let rotation = states[own.body].rotation;
    let arm = rotate(rotation, own.center - bodies[own.body].center);
    let back = conjugate(multiply(states[other.body].rotation, other.rotation));
    let apart = moved.start_center - carried.start_center;
    let end = rotate(quat_from_angles(-carried.angular_displacement), apart + (moved.translation - carried.translation));
    let motion = Motion(rotate(back, end - apart), rotate(back, moved.angular_displacement - carried.angular_displacement), rotate(back, arm));

    let sink = CCD_PENETRATION_FRACTION * thickness;
    if length(motion.travel) + length(motion.turn) * (length(arm) + length(own.half)) < sink {
        return FAR;
    }
    // A body with contacts may have sunk a little, and must not trip on what is level with them.
    let graze = min(GRAZING_OVERLAP, 0.05 * thickness);
    var goals = CastOptions(-0.5 * graze, select(-graze, -sink, moved.is_constrained != 0u), CAST_HITS_FROM_INSIDE);
    if has(own.flags | other.flags, COLLIDER_TRIGGER) {
        goals = CastOptions(0.0, 0.0, CAST_HITS_BACK_FACES);
    }
    let origin = rotate(back, apart + arm) - rotate(conjugate(other.rotation), other.center - bodies[other.body].center);
    let solid = Solid(vec3f(), matrix_from_quat(multiply(back, multiply(rotation, own.rotation))), own.half, own.radius, own.geometry_offset);
    let stop = cast_solid(solid, other, origin, motion, goals, 1.0);
    if stop.sunk < FAR && has(own.flags | other.flags, COLLIDER_TRIGGER) {
        return -1.0 - stop.sunk;
    }
    return select(stop.sunk, stop.touched, stop.sunk < FAR && stop.touched > 0.0);
}

// What is stopped goes along with what it has hit, or it would never catch up with it. Two that stop each
// other take the shortest motion between their own.
fn ride_from(share: f32, own: BodyDelta, other: BodyDelta, is_mutual: bool) -> vec3f {
    if is_mutual {
        let between = other.translation - own.translation;
        let blend = saturate(-dot(own.translation, between) / max(dot(between, between), 1e-20));
        return (own.translation + between * blend) * (1.0 - share);
    }
    let arm = (own.start_center - other.start_center) + (own.translation - other.translation) * share;
    return other.translation * (1.0 - share) + (rotate(quat_from_angles(other.angular_displacement * (1.0 - share)), arm) - arm);
}
