// Lists the pairs of each dynamic body, in compressed sparse row form: body b has the entries of
// `body_pairs` from `body_pair_offsets[b]` up to `body_pair_offsets[b + 1]`.
//
// The kernels run as `write_keys`, a radix sort, `find_offsets` and `check_capacity`. The sort is
// stable, so each body's pairs stay in the order of the pair list.

// The buffer in which the sort starts.
var<storage, read_write> destination: array<KeyValue>;
// The bodies with more than HUB_DEGREE pairs. `gather_impulses` gives each a whole workgroup.
var<storage, read_write> hubs: array<u32>;

// Writes a (body, 2 × pair + side) for both sides of each pair. Side 0 is A, and side 1 is B.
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
        destination[2u * i] = KeyValue(sort_key(new_pairs[i].body_a), 2u * i);
        destination[2u * i + 1u] = KeyValue(sort_key(new_pairs[i].body_b), 2u * i + 1u);
    }
}

// A body that is not dynamic takes no impulses and needs no list, so it sorts after all the others.
fn sort_key(body: u32) -> u32 {
    return select(params.body_count, body, has(bodies[body].flags, BODY_DYNAMIC));
}

// Finds each body's first entry by binary search, and lists the hubs. One extra thread finds the
// end of the last body's entries.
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
    let is_hub = body < params.body_count && low + HUB_DEGREE < count
        && body_pairs[low + HUB_DEGREE].key == body;
    if is_hub {
        let slot = atomicAdd(&atomic_status.hub_count, 1u);
        if slot < capacities.hubs {
            hubs[slot] = body;
        }
    }
}

// Halting within `find_offsets` would stop its other threads before all hubs were counted.
@compute @workgroup_size(1)
fn check_capacity() {
    if atomicLoad(&atomic_status.hub_count) > capacities.hubs {
        halt();
    }
}
