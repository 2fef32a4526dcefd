// Lists the pairs of each dynamic body, in the order of the pairs. A sort runs between the kernels.

var<storage, read_write> destination: array<KeyValue>;
// The bodies with more pairs than one thread should walk.
var<storage, read_write> hubs: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn write_keys(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !atomic_rebuilding() {
        return;
    }
    if i == 0u {
        atomicStore(&atomic_status.hub_count, 0u);
    }
    if i < atomicLoad(&atomic_status.new_pair_count) {
        destination[2u * i] = KeyValue(key_of(new_pairs[i].body_a), 2u * i);
        destination[2u * i + 1u] = KeyValue(key_of(new_pairs[i].body_b), 2u * i + 1u);
    }
}

// Bodies that nothing can push sort behind all the rest, and get no list.
fn key_of(body: u32) -> u32 {
    return select(params.body_count, body, has(bodies[body].flags, BODY_DYNAMIC));
}

@compute @workgroup_size(WORKGROUP)
fn find_offsets(@builtin(global_invocation_id) id: vec3u) {
    let body = item_index(id);
    if body > params.body_count || !atomic_rebuilding() {
        return;
    }
    let count = 2u * atomicLoad(&atomic_status.new_pair_count);
    var low = 0u;
    var high = count;
    while low < high {
        let middle = (low + high) / 2u;
        if body_pairs[middle].key < body {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    body_pair_offsets[body] = low;
    if body < params.body_count && low + HUB_DEGREE < count && body_pairs[low + HUB_DEGREE].key == body {
        let slot = atomicAdd(&atomic_status.hub_count, 1u);
        if slot < capacities.hubs {
            hubs[slot] = body;
        }
    }
}

@compute @workgroup_size(1)
fn check_capacity() {
    if atomicLoad(&atomic_status.hub_count) > capacities.hubs {
        halt();
    }
}
