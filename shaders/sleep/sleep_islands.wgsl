// Puts each island of touching bodies to sleep once all of them have been still for long enough.
// Islands come from a lock-free union-find. Links point to lower bodies only, so whatever the order
// of the threads, an island's root is its lowest body.

#import sleep/moving_attractors

var<storage, read_write> atomic_islands: array<Island>;

struct Island {
    link: atomic<u32>,
    restless: atomic<u32>,
}

fn is_awake(i: u32) -> bool {
    return !is_idle(i, params.body_count) && has(solver_bodies[i].flags, BODY_DYNAMIC);
}

@compute @workgroup_size(WORKGROUP)
fn begin(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.body_count) && wake_flags[i] != 0u {
        wake_flags[i] = 0u;
    }
    if is_awake(i) {
        let steps = select(0u, min(states[i].still_steps + 1u, params.sleep_steps), is_still(i));
        states[i].still_steps = steps;
        atomicStore(&atomic_islands[i].link, i);
        atomicStore(&atomic_islands[i].restless, u32(steps < params.sleep_steps));
    }
}

fn is_still(i: u32) -> bool {
    let speed = length(velocities[i].linear);
    // A large hull rolls so slowly that only the speed of its ends shows it.
    let reach = select(0.0, bodies[i].radius, has(solver_bodies[i].flags, BODY_WET));
    let most_spin = min(params.sleep_spin, params.sleep_speed / max(reach, 1e-9));
    let slow = speed < params.sleep_speed && length(velocities[i].angular) < most_spin;
    // However weak the pull on it, a body that nothing holds is only starting to fall.
    let falling = adjacency_ranges[i].count == 0u && !has(solver_bodies[i].flags, BODY_WET) && speed > 1.0001 * length(states[i].velocity);
    let least_spin = max(1.0001 * length(states[i].angular_velocity), CAPSIZING_SPIN * most_spin);
    let capsizing = has(solver_bodies[i].flags, BODY_WET) && length(velocities[i].angular) > least_spin;
    let kept_up = has(solver_bodies[i].flags, BODY_NEVER_SLEEPS) || has(states[i].flags, STATE_EDITED | STATE_WOKE) || params.settings_changed != 0u;
    return slow && !falling && !capsizing && !kept_up && !an_attractor_moves();
}

@compute @workgroup_size(WORKGROUP)
fn union_constraints(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, status.constraint_count) {
        return;
    }
    var a = contact_constraints[i].body_a;
    var b = contact_constraints[i].body_b;
    let flags = vec2u(solver_bodies[a].flags, solver_bodies[b].flags);
    if !has(flags.x & flags.y, BODY_DYNAMIC) {
        // What would wake it again at once keeps it awake.
        if all(flags != vec2u()) || has(states[a].flags | states[b].flags, STATE_EDITED) {
            atomicStore(&atomic_islands[select(b, a, has(flags.x, BODY_DYNAMIC))].restless, 1u);
        }
        return;
    }
    while a != b {
        a = root_of(a);
        b = root_of(b);
        let high = max(a, b);
        b = min(a, b);
        // If another thread linked `high` first, what it was linked to must be joined as well.
        let before = atomicMin(&atomic_islands[high].link, b);
        a = select(before, b, before == high);
    }
}

fn root_of(body: u32) -> u32 {
    var at = body;
    var up = atomicLoad(&atomic_islands[at].link);
    while up != at {
        at = up;
        up = atomicLoad(&atomic_islands[at].link);
    }
    return at;
}

@compute @workgroup_size(WORKGROUP)
fn mark_awake_islands(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_awake(i) {
        let root = root_of(i);
        atomicStore(&atomic_islands[i].link, root);
        if atomicLoad(&atomic_islands[i].restless) != 0u {
            atomicStore(&atomic_islands[root].restless, 1u);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn put_to_sleep(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_awake(i) {
        return;
    }
    let root = atomicLoad(&atomic_islands[i].link);
    if atomicLoad(&atomic_islands[root].restless) == 0u {
        states[i].flags |= STATE_ASLEEP | STATE_FELL_ASLEEP;
        states[i].island = root;
    }
}
