// Makes the new pair list the current one. A pair that was in the old list keeps its manifold.
//
// Manifolds are too large to move. The slots in `pairs` are a permutation, which is the identity
// where the buffer is still zero: those of the live pairs come first, and the free ones after.
// Which slot a new pair gets is left to chance, and changes no result.

#import broadphase/find_pair
#import broadphase/manifold_slots

var<storage, read_write> released: array<u32>;

// Marks the places past both lists, which stay as they are.
const UNCHANGED = NONE - 1u;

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
        let old = find(OLD_LIST, old_count, key_in(NEW_LIST, i));
        if old != NONE {
            slot = slot_of(old);
            // Its events go on naming the same body first.
            if pairs[old].a != new_pairs[i].a && has(manifolds[slot].flags, MANIFOLD_IN_COLLISION | MANIFOLD_IN_TRIGGER) {
                manifolds[slot].flags ^= MANIFOLD_EVENTS_SWAPPED;
            }
        }
    }
    new_pairs[i].slot = slot;
    if i >= old_count || find(NEW_LIST, new_count, key_in(OLD_LIST, i)) == NONE {
        released[atomicAdd(&atomic_status.released_count, 1u)] = slot_of(i);
    }
}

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
    pair.slot ^= i;
    pairs[i] = pair;
}
