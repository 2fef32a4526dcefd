// Wakes every body of the islands that `mark_wake_islands` flagged. A change of settings or a
// moving attractor wakes all bodies of its world. Manifolds are kept during sleep, so a woken island
// is warm started.

#import sleep/disturbed_worlds

var<storage, read_write> atomic_world_statuses: array<AtomicWorldStatus>;

// An attractor pulls on bodies that it does not touch, so no contact would wake them. It counts as
// moving if it is faster than the sleep threshold, or if its body's pose or shape was edited.
@compute @workgroup_size(WORKGROUP)
fn find_moving_attractors(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i >= params.attractor_count || atomic_halted() {
        return;
    }
    let state = states[attractors[i].body];
    let speed = length(state.velocity) + length(state.angular_velocity) * length(attractors[i].offset);
    if speed > params.sleep_speed || has(state.flags, STATE_CONTACTS_STALE) {
        atomicStore(&atomic_status.any_attractor_moves, 1u);
        atomicStore(&atomic_world_statuses[world_index_of(attractors[i].body)].any_attractor_moves, 1u);
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if is_idle(i, params.body_count) || !has(states[i].flags, STATE_ASLEEP) {
        return;
    }
    if wake_flags[states[i].island] != 0u || is_world_disturbed(i, false) {
        states[i].flags = (states[i].flags & ~STATE_ASLEEP) | STATE_WOKE;
    }
}
