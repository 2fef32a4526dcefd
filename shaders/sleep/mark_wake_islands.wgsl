// Flags each sleeping island in which a body was edited, or has a contact or a link with an active
// body. `wake_islands` then wakes all the bodies of those islands.

#import broadphase/manifold_slots
#import common/activity

// The atomic view of `wake_flags`. An island's flag is at the index of its root body.
var<storage, read_write> atomic_wake_flags: array<atomic<u32>>;

// Thread i checks both body i and pair i.
@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if atomic_halted() {
        return;
    }
    if i < params.body_count {
        // A sleeping body that was edited is itself active.
        mark_if_disturbed(i, i);
    }
    if i < atomicLoad(&atomic_status.pair_count) && has(manifolds[manifold_slot(i)].flags, MANIFOLD_HAS_POINTS) {
        mark_if_disturbed(pairs[i].body_a, pairs[i].body_b);
        mark_if_disturbed(pairs[i].body_b, pairs[i].body_a);
    }
}

// Flags the island of `body` if that is asleep and `other` is active.
fn mark_if_disturbed(body: u32, other: u32) {
    if has(states[body].flags, STATE_ASLEEP) && is_active(bodies[other].flags, states[other]) {
        atomicStore(&atomic_wake_flags[states[body].island], 1u);
        // The island's bodies may be in any block.
        atomicStore(&atomic_status.active_item_count, 0u);
    }
}
