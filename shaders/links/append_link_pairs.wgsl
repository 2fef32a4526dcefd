// Adds the links to the new pair list.

@compute @workgroup_size(WORKGROUP)
fn write(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if rebuilding() && i < link_count() && status.new_pair_count + i < capacities.pairs {
        new_pairs[status.new_pair_count + i] = links[i];
    }
}

@compute @workgroup_size(1)
fn count() {
    if atomic_rebuilding() && atomicAdd(&atomic_status.new_pair_count, link_count()) + link_count() > capacities.pairs {
        halt();
    }
}
