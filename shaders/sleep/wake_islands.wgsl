// Wakes every body of the islands that `mark_wake_islands` flagged. A change of settings or a
// moving attractor wakes all bodies. Manifolds are kept during sleep, so a woken island is warm
// started.

#import sleep/moving_attractors

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.body_count) || !has(states[i].flags, STATE_ASLEEP) {
        return;
    }
    if wake_flags[states[i].island] != 0u || params.settings_changed != 0u || any_attractor_moves() {
        states[i].flags = (states[i].flags & ~STATE_ASLEEP) | STATE_WOKE;
    }
}
