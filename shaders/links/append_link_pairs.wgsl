// Appends the links (see `list_links.wgsl`) to the new pair list, after the pairs of colliders.

@compute @workgroup_size(WORKGROUP)
fn write(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if rebuilding() && i < link_count() && status.new_pair_count + i < capacities.pairs {
        new_pairs[status.new_pair_count + i] = links[i];
    }
}

// Runs after `write`, which needs the old count. If the links did not fit, the step halts, and the
// host redoes it with a larger buffer.
@compute @workgroup_size(1)
fn count() {
    if atomic_rebuilding()
        && atomicAdd(&atomic_status.new_pair_count, link_count()) + link_count() > capacities.pairs {
        halt();
    }
}
