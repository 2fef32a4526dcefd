// Makes the new pair list the current one. A pair that was in the old list keeps its manifold, and
// with it the impulses for warm starting and the state of its events.
//
// Manifolds are too large to move, so each pair points to a slot in `manifolds`. Over the whole
// capacity of `pairs` the slots are a permutation: those of the live pairs come first, and the free
// ones after. `keep_slots` passes on the slots of the pairs that stay, and pushes the others on a
// stack. `adopt_pairs` pops one for each index that has none. Which slot a new pair gets depends on
// the order of the threads, but changes no result.

#import broadphase/find_pair
#import broadphase/manifold_slots

// The stack of free slots. Its height is `released_count` in the status.
var<storage, read_write> released: array<u32>;

// In place of a slot: the index is past the end of both lists, and keeps the free slot that it has.
const UNCHANGED = NONE - 1u;

// Thread i finds the old slot of new pair i, and releases the slot at old index i if no pair keeps
// it.
@compute @workgroup_size(WORKGROUP)
fn keep_slots(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i >= capacities.pairs || !atomic_rebuilding() {
        return;
    }
    let old_count = atomicLoad(&atomic_status.pair_count);
    let new_count = atomicLoad(&atomic_status.new_pair_count);
    if i >= max(old_count, new_count) {
        new_pairs[i].slot = UNCHANGED;
        return;
    }
    var slot = NONE;
    if i < new_count {
        let old_index = find_pair(OLD_LIST, old_count, pair_key(NEW_LIST, i));
        if old_index != NONE {
            slot = manifold_slot(old_index);
            // If A and B have swapped during a contact, its events must still name the same body
            // first.
            if pairs[old_index].a != new_pairs[i].a
                && has(manifolds[slot].flags, MANIFOLD_IN_COLLISION | MANIFOLD_IN_TRIGGER) {
                manifolds[slot].flags ^= MANIFOLD_EVENTS_SWAPPED;
            }
        }
    }
    new_pairs[i].slot = slot;
    if i >= old_count || find_pair(NEW_LIST, new_count, pair_key(OLD_LIST, i)) == NONE {
        released[atomicAdd(&atomic_status.released_count, 1u)] = manifold_slot(i);
    }
}

// Copies the new list over the old. A pair without a slot takes a released one, and clears its
// manifold.
@compute @workgroup_size(WORKGROUP)
fn adopt_pairs(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i >= capacities.pairs || !atomic_rebuilding() || new_pairs[i].slot == UNCHANGED {
        return;
    }
    if i == 0u {
        atomicStore(&atomic_status.pair_count, atomicLoad(&atomic_status.new_pair_count));
    }
    var pair = new_pairs[i];
    if pair.slot == NONE {
        pair.slot = released[atomicSub(&atomic_status.released_count, 1u) - 1u];
        manifolds[pair.slot] = Manifold();
    }
    // `broadphase/manifold_slots` explains this encoding.
    pair.slot ^= i;
    pairs[i] = pair;
}
