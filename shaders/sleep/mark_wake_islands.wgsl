// Sounds the alarm of each sleeping island that was edited, or that touches an active body.

#import broadphase/manifold_slots
#import common/activity

var<storage, read_write> atomic_wake_flags: array<atomic<u32>>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.body_count) {
        rouse(i, i);
    }
    if !is_idle(i, status.pair_count) && has(manifolds[slot_of(i)].flags, MANIFOLD_HAS_POINTS) {
        rouse(pairs[i].body_a, pairs[i].body_b);
        rouse(pairs[i].body_b, pairs[i].body_a);
    }
}

fn rouse(sleeper: u32, other: u32) {
    if has(states[sleeper].flags, STATE_ASLEEP) && is_active(bodies[other].flags, states[other]) {
        atomicStore(&atomic_wake_flags[states[sleeper].island], 1u);
    }
}
