// Adds the step's progress to each body's state, and clears what held for this step alone.

#import common/world_bounds
#import solver/gyroscopic

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if atomic_halted() {
        return;
    }
    if i == 0u {
        atomicStore(&atomic_status.rebuild, 0u);
        atomicStore(&atomic_status.round_round_count, 0u);
        atomicStore(&atomic_status.box_round_count, 0u);
        atomicStore(&atomic_status.box_box_count, 0u);
        atomicStore(&atomic_status.convex_count, 0u);
        atomicStore(&atomic_status.sifted_count, 0u);
        atomicStore(&atomic_status.mesh_count, 0u);
    }
    if i >= params.body_count {
        return;
    }
    let flags = states[i].flags;
    let moved = solver_bodies[i].flags != 0u;
    if !moved && (flags & ~STATE_ASLEEP) == 0u {
        return;
    }
    if atomicLoad(&atomic_status.any_active) == 0u {
        atomicStore(&atomic_status.any_active, 1u);
    }
    states[i].flags = flags & STATE_ASLEEP;
    if has(flags, STATE_EDITED) && has(params.features, FEATURE_FORCES) {
        forces[i].step_force = vec3f();
        forces[i].step_torque = vec3f();
    }
    if moved && (is_lost(body_deltas[i]) || !is_bounded(velocities[i].linear) || !is_bounded(velocities[i].angular)) {
        take_out(i);
    } else if moved {
        let center = bodies[i].center;
        let rotation = body_deltas[i].rotation;
        let stops = has(flags, STATE_ASLEEP | STATE_HAS_TARGET);
        var spin = velocities[i].angular;
        if has(solver_bodies[i].flags, BODY_GYROSCOPIC) {
            spin = rotate(swing_of(bodies[i], states[i].rotation, rotation), spin);
        }
        states[i].position += body_deltas[i].translation + (rotate(states[i].rotation, center) - rotate(rotation, center));
        states[i].rotation = rotation;
        states[i].velocity = select(velocities[i].linear, vec3f(), stops);
        states[i].angular_velocity = select(spin, vec3f(), stops);
    }
}

// It keeps the pose that it began the step with.
fn take_out(i: u32) {
    bodies[i].flags = lost_flags(bodies[i].flags);
    states[i].flags = STATE_JUST_LOST | STATE_EDITED;
    states[i].velocity = vec3f();
    states[i].angular_velocity = vec3f();
}
