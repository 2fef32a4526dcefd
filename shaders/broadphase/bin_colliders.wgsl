// Lists each collider once for every strip that it lies in. A scan runs between the two kernels.

#import broadphase/grid

var<storage, read> padded: array<Bounds>;
var<storage, read_write> tallies: array<u32>;
var<storage, read_write> unsorted: array<Entry>;

@compute @workgroup_size(WORKGROUP)
fn count(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if i >= params.collider_count || !rebuilding() {
        return;
    }
    let b = padded[i];
    tallies[i] = select(strip_count(block_on(level_of(b), b)), 0u, b.body == NONE);
}

@compute @workgroup_size(WORKGROUP)
fn write(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if !atomic_rebuilding() {
        return;
    }
    let total = tallies[params.collider_count];
    if i == 0u {
        atomicStore(&atomic_status.entry_count, total);
        if total > room.entries {
            halt();
        }
    }
    if i >= params.collider_count || total > room.entries {
        return;
    }
    let level = level_of(padded[i]);
    let block = block_on(level, padded[i]);
    let first = tallies[i];
    let strips = tallies[i + 1u] - first;
    for (var n = 0u; n < strips; n++) {
        let strip = nth_strip(block, n);
        unsorted[first + n] = Entry(strip_key(level, strip) | place_in(strip, block.low.x), i);
    }
}
