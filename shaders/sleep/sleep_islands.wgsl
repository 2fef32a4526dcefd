// Puts an island to sleep once all its bodies have been at rest for `params.sleep_steps` steps.
//
// The kernels, in order:
//
//   begin               Updates each body's sleep timer, and makes it an island of its own.
//   union_constraints   Merges the islands of the two bodies of each constraint.
//   mark_awake_islands  Points each body at its root, and flags the roots that must stay awake.
//   put_to_sleep        Puts to sleep each body whose root is not flagged.

#import common/union_find
#import sleep/disturbed_worlds

struct IslandNode {
    parent: atomic<u32>,
    // Not zero if this body must stay awake. In the end, a root's flag stands for its whole island.
    stays_awake: atomic<u32>,
}

// Whether body i is dynamic and awake. The solver's flags are zero for a sleeping body.
fn is_awake(i: u32) -> bool {
    return !is_idle(i, params.body_count) && has(solver_bodies[i].flags, BODY_DYNAMIC);
}

@compute @workgroup_size(WORKGROUP)
fn begin(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    // `wake_islands` has used this step's wake flags, so clear them for the next.
    if !is_idle(i, params.body_count) && wake_flags[i] != 0u {
        wake_flags[i] = 0u;
    }
    if is_awake(i) {
        let still_steps = select(0u, min(states[i].still_steps + 1u, params.sleep_steps), is_at_rest(i));
        states[i].still_steps = still_steps;
        atomicStore(&atomic_islands[i].parent, i);
        atomicStore(&atomic_islands[i].stays_awake, u32(still_steps < params.sleep_steps));
    }
}

// Whether this step counts toward the body's sleep. `velocities` holds its velocity at the end of
// the step, and `states` that at the start.
fn is_at_rest(i: u32) -> bool {
    let speed = length(velocities[i].linear);
    // A large ship rolls so slowly that only the speed of its ends shows it. So in water, ω r must
    // be below the linear threshold too.
    let radius = select(0.0, bodies[i].radius, has(solver_bodies[i].flags, BODY_WET));
    let max_angular_speed = min(params.sleep_angular_speed, params.sleep_speed / max(radius, 1e-9));
    let is_slow = speed < params.sleep_speed && length(velocities[i].angular) < max_angular_speed;
    // A body that nothing supports and that gains speed is starting to fall, however weak the
    // gravity.
    let is_falling = adjacency_ranges[i].count == 0u && !has(solver_bodies[i].flags, BODY_WET)
        && speed > 1.0001 * length(states[i].velocity);
    // Likewise, a floating body that gains angular speed may be starting to capsize.
    let capsizing_speed = max(1.0001 * length(states[i].angular_velocity), CAPSIZING_SPEED_FRACTION * max_angular_speed);
    let is_capsizing = has(solver_bodies[i].flags, BODY_WET) && length(velocities[i].angular) > capsizing_speed;
    // At its turning point a ball on a slope is slow for a long time, but still accelerates. A
    // change that would cross the whole range of slow speeds in the time to sleep is either jitter,
    // or will soon end the rest by itself.
    let change = distance(velocities[i].linear, states[i].velocity);
    let is_accelerating = speed > SLEEP_JITTER_FRACTION * params.sleep_speed
        && change > params.sleep_speed * (params.timestep / SLEEP_ACCELERATION_TIME)
        && change * (f32(params.sleep_steps) - 1.0) < 2.0 * params.sleep_speed;
    // With its added mass a ship takes many seconds over each end of its heave or its roll.
    let end_change = change + radius * distance(velocities[i].angular, states[i].angular_velocity);
    let is_settling = (solver_bodies[i].flags & (BODY_WET | BODY_IN_FLOW)) == (BODY_WET | BODY_IN_FLOW)
        && end_change > params.sleep_speed * (params.timestep / SETTLING_TIME);
    let is_kept_awake = has(solver_bodies[i].flags, BODY_NEVER_SLEEPS)
        || has(states[i].flags, STATE_EDITED | STATE_WOKE) || is_world_disturbed(i, true);
    return is_slow && !is_falling && !is_capsizing && !is_accelerating && !is_settling && !is_kept_awake;
}

@compute @workgroup_size(WORKGROUP)
fn union_constraints(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if is_idle(i, status.constraint_count) {
        return;
    }
    let a = contact_constraints[i].body_a;
    let b = contact_constraints[i].body_b;
    let flags = vec2u(solver_bodies[a].flags, solver_bodies[b].flags);
    if !has(flags.x & flags.y, BODY_DYNAMIC) {
        // Islands do not extend through static or kinematic bodies. But one that moves (its solver
        // flags are not zero) or was edited would wake the dynamic body again at once, so it keeps
        // that awake.
        if all(flags != vec2u()) || has(states[a].flags | states[b].flags, STATE_EDITED) {
            atomicStore(&atomic_islands[select(b, a, has(flags.x, BODY_DYNAMIC))].stays_awake, 1u);
        }
        return;
    }
    merge_islands(a, b);
}

@compute @workgroup_size(WORKGROUP)
fn mark_awake_islands(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if is_awake(i) {
        let root = find_root(i);
        atomicStore(&atomic_islands[i].parent, root);
        if atomicLoad(&atomic_islands[i].stays_awake) != 0u {
            atomicStore(&atomic_islands[root].stays_awake, 1u);
        }
    }
}

// A sleeping body remembers its root, by which the whole island is woken together.
@compute @workgroup_size(WORKGROUP)
fn put_to_sleep(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if !is_awake(i) {
        return;
    }
    let root = atomicLoad(&atomic_islands[i].parent);
    if atomicLoad(&atomic_islands[root].stays_awake) == 0u {
        states[i].flags |= STATE_ASLEEP | STATE_FELL_ASLEEP;
        states[i].island = root;
    }
}
