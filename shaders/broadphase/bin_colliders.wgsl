// Lists each collider once for every strip that it lies in. A scan runs between the two kernels.

#import broadphase/grid

var<storage, read_write> scan_counts: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn count(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i >= params.collider_count || !rebuilding() {
        return;
    }
    let b = fat_aabbs[i];
    scan_counts[i] = select(strip_count(block_on(level_of(b), b)), 0u, b.body == NONE);
}

@compute @workgroup_size(WORKGROUP)
fn write(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !atomic_rebuilding() {
        return;
    }
    let total = scan_counts[params.collider_count];
    if i == 0u {
        atomicStore(&atomic_status.entry_count, total);
        if total > capacities.entries {
            halt();
        }
    }
    if i >= params.collider_count || total > capacities.entries {
        return;
    }
    let level = level_of(fat_aabbs[i]);
    let block = block_on(level, fat_aabbs[i]);
    let first = scan_counts[i];
    let strips = scan_counts[i + 1u] - first;
    for (var n = 0u; n < strips; n++) {
        let strip = nth_strip(block, n);
        unsorted_entries[first + n] = KeyValue(strip_key(level, strip) | place_in(strip, block.low.x), i);
    }
}
