// Makes the new pair list the current one. A pair that was in the old list keeps its manifold.
//
// Manifolds are too large to move. The slots in `pairs` are a permutation, which is the identity
// where the buffer is still zero: those of the live pairs come first, and the free ones after.
// Which slot a new pair gets is left to chance, and changes no result.

#import broadphase/slots

var<storage, read_write> new_pairs: array<Pair>;
var<storage, read_write> pairs: array<Pair>;
var<storage, read_write> manifolds: array<Manifold>;
var<storage, read_write> released: array<u32>;

// Marks the places past both lists, which stay as they are.
const UNCHANGED = NONE - 1u;

@compute @workgroup_size(WORKGROUP)
fn keep(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if i >= room.pairs || !atomic_rebuilding() {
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
        slot = old_slot(vec2u(new_pairs[i].a, new_pairs[i].b), old_count);
    }
    new_pairs[i].slot = slot;
    if i >= old_count || !is_new(vec2u(pairs[i].a, pairs[i].b), new_count) {
        released[atomicAdd(&atomic_status.released_count, 1u)] = slot_of(i);
    }
}

fn old_slot(key: vec2u, count: u32) -> u32 {
    var first = 0u;
    for (var stride = widest_stride(count); stride > 0u; stride /= 2u) {
        let next = min(first + stride, count - 1u);
        first = select(next, first, precedes(key, vec2u(pairs[next].a, pairs[next].b)));
    }
    return select(NONE, slot_of(first), count > 0u && all(key == vec2u(pairs[first].a, pairs[first].b)));
}

fn is_new(key: vec2u, count: u32) -> bool {
    var first = 0u;
    for (var stride = widest_stride(count); stride > 0u; stride /= 2u) {
        let next = min(first + stride, count - 1u);
        first = select(next, first, precedes(key, vec2u(new_pairs[next].a, new_pairs[next].b)));
    }
    return count > 0u && all(key == vec2u(new_pairs[first].a, new_pairs[first].b));
}

// A binary search of fixed length keeps neighbouring threads in step.
fn widest_stride(count: u32) -> u32 {
    return select(0u, 1u << firstLeadingBit(count | 1u), count > 0u);
}

fn precedes(x: vec2u, y: vec2u) -> bool {
    return x.x < y.x || (x.x == y.x && x.y < y.y);
}

@compute @workgroup_size(WORKGROUP)
fn adopt(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if i >= room.pairs || !atomic_rebuilding() || new_pairs[i].slot == UNCHANGED {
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
