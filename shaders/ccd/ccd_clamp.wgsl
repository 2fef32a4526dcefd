// Cuts a continuous body's progress short at its first impact. It keeps its velocities.
// Round 0 only keeps contacts from taking it out of its bounds, beyond which no pairs have been looked for.

#import broadphase/manifold_slots
#import common/math
#import ccd/path_margin

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.body_count) || !has(bodies[i].flags, BODY_CCD) {
        return;
    }
    var first = TimeOfImpact(vec3f(), share_within_bounds(i));
    if dispatch.iteration > 0u {
        first = first_impact(i);
    }
    if dispatch.iteration == CCD_ITERATIONS {
        cross_triggers(i, first.toi);
    }
    if first.toi < 1.0 {
        body_deltas[i].translation = body_deltas[i].translation * first.toi + first.ride;
        body_deltas[i].angular_displacement *= first.toi;
        body_deltas[i].rotation = normalize(multiply(quat_from_angles(body_deltas[i].angular_displacement), states[i].rotation));
    }
}

fn share_within_bounds(i: u32) -> f32 {
    let moved = body_deltas[i].translation;
    let room = max(states[i].velocity * signs_nonzero(moved) * params.timestep, vec3f()) + (0.5 * CONTACT_MARGIN + leeway_of(bodies[i]));
    return select(1.0, min3(room / max(abs(moved), room)), body_deltas[i].is_constrained != 0u && any(abs(moved) > room));
}

fn first_impact(i: u32) -> TimeOfImpact {
    var first = TimeOfImpact(vec3f(), FAR);
    for (var k = body_pair_offsets[i]; k < body_pair_offsets[i + 1u]; k++) {
        let impact = times_of_impact[body_pairs[k].value / 2u];
        if impact.toi >= 0.0 && impact.toi < first.toi {
            first = impact;
        }
    }
    return first;
}

fn cross_triggers(i: u32, share: f32) {
    for (var k = body_pair_offsets[i]; k < body_pair_offsets[i + 1u]; k++) {
        let index = body_pairs[k].value / 2u;
        if times_of_impact[index].toi < 0.0 && -1.0 - times_of_impact[index].toi <= share {
            manifolds[slot_of(index)].flags |= MANIFOLD_TRIGGER_OVERLAP;
        }
    }
}
