// Writes the broadphase's entries: a (sort key, collider) for each strip of the grid that a
// collider's fat AABB touches. `broadphase/grid` explains strips and keys.
//
// The kernels run as `count`, a prefix scan of `scan_counts`, and `write`.

#import broadphase/grid

// The number of entries of each collider. After the scan, the index of its first entry. Static
// colliders are counted in a second half, so that the stable sort leaves them last among equal keys.
var<storage, read_write> scan_counts: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn count(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i >= params.collider_count || !rebuilding() {
        return;
    }
    let aabb = fat_aabbs[i];
    enter_world_of(aabb.body);
    let strips = select(strip_count(quantise_aabb(level_of(aabb), aabb)), 0u, aabb.body == NONE);
    scan_counts[i] = select(strips, 0u, is_static(aabb));
    scan_counts[params.collider_count + i] = select(0u, strips, is_static(aabb));
}

// If the entries do not fit, this halts the step and leaves their number for the host to read.
@compute @workgroup_size(WORKGROUP)
fn write(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !atomic_rebuilding() {
        return;
    }
    let total = scan_counts[2u * params.collider_count];
    if i == 0u {
        atomicStore(&atomic_status.entry_count, total);
        if total > capacities.entries {
            halt();
        }
    }
    if i >= params.collider_count || total > capacities.entries {
        return;
    }
    enter_world_of(fat_aabbs[i].body);
    let level = level_of(fat_aabbs[i]);
    let quantised = quantise_aabb(level, fat_aabbs[i]);
    let counted_at = i + select(0u, params.collider_count, is_static(fat_aabbs[i]));
    let first = scan_counts[counted_at];
    let strips = scan_counts[counted_at + 1u] - first;
    for (var n = 0u; n < strips; n++) {
        let strip = nth_strip(quantised, n);
        unsorted_entries[first + n] =
            KeyValue(strip_key(level, strip) | x_offset_in(strip, quantised.min.x), i);
    }
}
