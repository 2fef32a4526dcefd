// Makes the new pair list the current one. A pair that was in the old list keeps its manifold.

var<storage, read> new_pairs: array<Pair>;
var<storage, read_write> pairs: array<Pair>;
var<storage, read_write> manifolds: array<Manifold>;
var<storage, read_write> staged: array<Manifold>;

@compute @workgroup_size(WORKGROUP)
fn stage(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if i >= status.new_pair_count || !rebuilding() {
        return;
    }
    let old = find(new_pairs[i]);
    if old == NONE {
        staged[i] = Manifold();
    } else {
        staged[i] = manifolds[old];
    }
}

fn find(pair: Pair) -> u32 {
    var low = 0u;
    var high = status.pair_count;
    while low < high {
        let middle = (low + high) / 2u;
        let old = pairs[middle];
        if old.a == pair.a && old.b == pair.b {
            return middle;
        } else if old.a < pair.a || (old.a == pair.a && old.b < pair.b) {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return NONE;
}

@compute @workgroup_size(WORKGROUP)
fn adopt(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if !atomic_rebuilding() {
        return;
    }
    let count = atomicLoad(&atomic_status.new_pair_count);
    if i == 0u {
        atomicStore(&atomic_status.pair_count, count);
    }
    if i < count {
        pairs[i] = new_pairs[i];
        manifolds[i] = staged[i];
    }
}
