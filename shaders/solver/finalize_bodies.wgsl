// The last pass of a step. Writes each body's new pose and velocities to its state, takes lost
// bodies out of the simulation, and clears the flags, forces and counters that last for one step.

#import common/world_bounds
#import solver/gyroscopic

var<storage, read_write> atomic_warnings: array<AtomicStepWarnings>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if atomic_halted() {
        return;
    }
    if i == 0u {
        atomicStore(&atomic_status.has_rebuilt, atomicExchange(&atomic_status.rebuild, 0u));
        atomicStore(&atomic_status.has_unread_events, u32(atomicLoad(&atomic_status.event_count) > capacities.events_read));
        atomicStore(&atomic_status.adjacency_is_stale, 0u);
        // This clears the count unless blocks are skipped. A branch would depend on uniforms alone, which
        // `active_index` warns of.
        atomicMin(&atomic_status.active_item_count, select(0u, NONE, has(params.features, FEATURE_ACTIVE_BLOCKS)));
        atomicStore(&atomic_status.any_attractor_moves, 0u);
        atomicStore(&atomic_status.round_round_count, 0u);
        atomicStore(&atomic_status.box_round_count, 0u);
        atomicStore(&atomic_status.box_box_count, 0u);
        atomicStore(&atomic_status.convex_count, 0u);
        atomicStore(&atomic_status.gjk_count, 0u);
        atomicStore(&atomic_status.mesh_count, 0u);
        atomicStore(&atomic_status.cast_count, 0u);
    }
    if i >= params.body_count {
        return;
    }
    let flags = states[i].flags;
    let has_moved = solver_bodies[i].flags != 0u;
    if !has_moved && (flags & ~STATE_ASLEEP) == 0u {
        return;
    }
    // Loading first spares most invocations a contended write.
    if atomicLoad(&atomic_status.any_active) == 0u {
        atomicStore(&atomic_status.any_active, 1u);
    }
    states[i].flags = flags & STATE_ASLEEP;
    if has(flags, STATE_EDITED) && has_forces(i) {
        forces[i].step_force = vec3f();
        forces[i].step_torque = vec3f();
    }
    if has_moved
        && (is_lost(body_deltas[i])
            || !is_bounded(velocities[i].linear)
            || !is_bounded(velocities[i].angular)) {
        mark_lost(i);
    } else if has_moved {
        let center = bodies[i].center_of_mass;
        let rotation = body_deltas[i].rotation;
        // A body stops when it falls asleep, or when it has reached its kinematic target.
        let stops = has(flags, STATE_ASLEEP | STATE_HAS_TARGET);
        var angular_velocity = velocities[i].angular;
        if has(solver_bodies[i].flags, BODY_GYROSCOPIC) {
            // CCD may have changed the rotation since the last substep.
            let axis = figure_of(bodies[i]).axis;
            let gyro_rotation = follow_figure_axis(
                body_deltas[i].gyro_rotation, rotate(states[i].rotation, axis), rotate(rotation, axis), vec3f(),
            );
            angular_velocity = rotate(gyro_rotation, angular_velocity);
        }
        // The solver moves the centre of mass, but the state holds the body's origin.
        states[i].position +=
            body_deltas[i].translation + (rotate(states[i].rotation, center) - rotate(rotation, center));
        states[i].rotation = rotation;
        states[i].velocity = select(velocities[i].linear, vec3f(), stops);
        states[i].angular_velocity = select(angular_velocity, vec3f(), stops);
    }
}

// Makes a body static, at the pose that it had when the step began.
fn mark_lost(body: u32) {
    atomicMax(&atomic_warnings[world_index_of(body)].lost_body, body + 1u);
    states[body].still_steps = bodies[body].flags;
    bodies[body].flags = lost_flags(bodies[body].flags);
    states[body].flags = STATE_JUST_LOST | STATE_EDITED;
    states[body].velocity = vec3f();
    states[body].angular_velocity = vec3f();
}
