// Clamps each CCD body's motion over the step to its earliest time of impact (TOI). The body keeps
// its velocities, so that the next step's contact resolves the collision.
//
// Iteration 0 runs `stay_in_aabb`, before any cast. It only keeps contacts and joints from pushing
// the body out of its swept AABB, outside which the broadphase has found no pairs.

#import broadphase/manifold_slots
#import common/math
#import ccd/path_margin

// Both bodies of a pair may flag its manifold.
var<storage, read_write> atomic_manifolds: array<SharedManifold>;

@compute @workgroup_size(WORKGROUP)
fn stay_in_aabb(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.body_count) && has(bodies[i].flags, BODY_CCD) {
        clamp_motion(i, TimeOfImpact(vec3f(), fraction_within_aabb(i)));
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.body_count) || !has(bodies[i].flags, BODY_CCD) {
        return;
    }
    let earliest = earliest_impact(i);
    if dispatch.iteration == CCD_ITERATIONS {
        flag_crossed_triggers(i, earliest.toi);
    }
    clamp_motion(i, earliest);
}

fn clamp_motion(i: u32, impact: TimeOfImpact) {
    if impact.toi < 1.0 {
        body_deltas[i].translation = body_deltas[i].translation * impact.toi + impact.carried_translation;
        body_deltas[i].angular_displacement *= impact.toi;
        let rotation = quat_from_angles(body_deltas[i].angular_displacement);
        body_deltas[i].rotation = normalize(multiply(rotation, states[i].rotation));
    }
}

// The fraction of the body's translation that stays inside its swept AABB.
fn fraction_within_aabb(i: u32) -> f32 {
    let translation = body_deltas[i].translation;
    let allowed = max(states[i].velocity * signs_nonzero(translation) * params.timestep, vec3f())
        + (0.5 * CONTACT_MARGIN + ccd_path_margin(i));
    return select(
        1.0,
        min3(allowed / max(abs(translation), allowed)),
        body_deltas[i].is_constrained != 0u && any(abs(translation) > allowed),
    );
}

// The earliest impact among the body's pairs, triggers aside.
fn earliest_impact(i: u32) -> TimeOfImpact {
    var earliest = TimeOfImpact(vec3f(), FAR);
    for (var k = body_pair_offsets[i]; k < body_pair_offsets[i + 1u]; k++) {
        let impact = times_of_impact[body_pairs[k].value / 2u];
        if impact.toi >= 0.0 && impact.toi < earliest.toi {
            earliest = impact;
        }
    }
    return earliest;
}

// Flags the triggers that the body enters before it stops at `toi`.
fn flag_crossed_triggers(i: u32, toi: f32) {
    for (var k = body_pair_offsets[i]; k < body_pair_offsets[i + 1u]; k++) {
        let index = body_pairs[k].value / 2u;
        if times_of_impact[index].toi < 0.0 && -1.0 - times_of_impact[index].toi <= toi {
            atomicOr(&atomic_manifolds[manifold_slot(index)].flags, MANIFOLD_TRIGGER_OVERLAP);
        }
    }
}
