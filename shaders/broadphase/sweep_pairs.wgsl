// Finds every pair whose padded bounds overlap. They arrive in no fixed order, so after a scan of
// `tallies` they are grouped by their first collider and ranked by their second.

#import broadphase/grid

// Where each level starts in `sorted`.
var<storage, read_write> levels: array<u32>;
var<storage, read_write> atomic_scan_counts: array<atomic<u32>>;
var<storage, read> scan_counts: array<u32>;
var<storage, read_write> found: array<FoundPair>;
var<storage, read_write> grouped: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn begin(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !atomic_rebuilding() {
        return;
    }
    if i < params.collider_count {
        atomicStore(&atomic_scan_counts[i], 0u);
    }
    if i < LEVELS {
        levels[i] = first_at_least(level_key(i), 0u, atomicLoad(&atomic_status.entry_count));
    } else if i == LEVELS {
        levels[i] = atomicLoad(&atomic_status.entry_count);
        atomicStore(&atomic_status.new_pair_count, 0u);
        atomicStore(&atomic_status.repeat_tally, 0u);
    }
}

// Each entry meets those after it in its strip, as far as it reaches.
@compute @workgroup_size(WORKGROUP)
fn along_strips(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i >= levels[LEVELS] || !atomic_rebuilding() || atomicLoad(&atomic_status.new_pair_count) > capacities.max_pairs {
        return;
    }
    let entry = sorted_entries[i];
    let own = fat_aabbs[entry.value];
    let level = entry.key >> (params.bucket_bits + STRIP_LENGTH_BITS);
    let block = block_on(level, own);
    let place = entry.key & u32(LAST_PLACE);
    let starts_here = place == u32(block.low.x & LAST_PLACE);
    let strip = strip_at(select(block.high, block.low, starts_here));
    let key = entry.key - place;
    walk(entry.value, own, level, i + 1u, key, key | place_in(strip, block.high.x));
}

// Each collider looks up the larger ones, which therefore never walk past the many small.
@compute @workgroup_size(WORKGROUP)
fn across_levels(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i >= params.collider_count || !atomic_rebuilding() || fat_aabbs[i].body == NONE {
        return;
    }
    let own = fat_aabbs[i];
    for (var level = level_of(own) + 1u; level < LEVELS; level++) {
        let start = levels[level];
        let end = levels[level + 1u];
        if start == levels[LEVELS] {
            return;
        }
        let block = block_on(level, own);
        let strips = select(strip_count(block), 0u, start == end);
        for (var n = 0u; n < strips; n++) {
            let strip = nth_strip(block, n);
            let key = strip_key(level, strip);
            let first = first_at_least(key | place_in(strip, block.low.x - i32(LONGEST_SPAN)), start, end);
            walk(i, own, level, first, key, key | place_in(strip, block.high.x));
        }
    }
}

fn first_at_least(key: u32, start: u32, end: u32) -> u32 {
    var low = start;
    var high = end;
    while low < high {
        let middle = (low + high) / 2u;
        if sorted_entries[middle].key < key {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

// A pair that shares several strips belongs to the one that holds the larger of its minima.
fn walk(collider: u32, own: Aabb, level: u32, first: u32, key: u32, last_key: u32) {
    let end = levels[LEVELS];
    var repeats = 0u;
    for (var j = first; j < end; j++) {
        let entry = sorted_entries[j];
        if entry.key > last_key {
            return;
        }
        let other = fat_aabbs[entry.value];
        let corner = quantise(max(own.min, other.min)) >> vec3u(level * LEVEL_BITS);
        let meets = may_meet(own, other);
        let belongs = strip_key(level, strip_at(corner)) == key;
        repeats += u32(meets && !belongs);
        if meets && belongs && report(collider, entry.value) > capacities.max_pairs {
            return;
        } else if repeats == MEETINGS_PER_TALLY {
            // A crowd in one spot would be walked in full in each strip that reports nothing.
            repeats = 0u;
            if atomicAdd(&atomic_status.repeat_tally, 1u) > capacities.max_pairs / PAIRS_PER_TALLY {
                atomicMax(&atomic_status.new_pair_count, capacities.max_pairs + 1u);
                return;
            }
        }
    }
}

fn may_meet(a: Aabb, b: Aabb) -> bool {
    let layer = a.flags >> LAYER_SHIFT;
    let ignored = has(params.ignored_layers[layer / 4u][layer % 4u], 1u << (b.flags >> LAYER_SHIFT));
    let overlap = all(a.min <= b.max) && all(b.min <= a.max);
    let either = a.flags | b.flags;
    let matters = has(either, BODY_DYNAMIC) || (has(either, COLLIDER_TRIGGER) && has(either, BODY_KINEMATIC));
    return overlap && a.body != b.body && matters && !ignored;
}

// Returns how many pairs were reported before.
fn report(i: u32, j: u32) -> u32 {
    let size_i = size_of(i);
    let size_j = size_of(j);
    let a = select(j, i, size_i < size_j || (size_i == size_j && i < j));
    let b = i + j - a;
    let parts = parts_between(a, b);
    let slot = atomicAdd(&atomic_status.new_pair_count, parts);
    if parts > 0u && slot + parts <= capacities.pairs {
        let arrival = atomicAdd(&atomic_scan_counts[a], parts);
        for (var k = 0u; k < parts; k++) {
            found[slot + k] = FoundPair(a, b, k | ((parts - 1u) << PART_COUNT_SHIFT), arrival + k);
        }
    }
    return slot;
}

fn size_of(i: u32) -> f32 {
    if has(params.features, FEATURE_CCD) && has(fat_aabbs[i].flags, BODY_SWEPT) && !has(colliders[i].flags, COLLIDER_MESH) {
        let size = fat_aabbs[i].max - fat_aabbs[i].min;
        return max(max(size.x, size.y), size.z);
    }
    return select(colliders[i].bounding_radius, FAR, has(colliders[i].flags, COLLIDER_MESH));
}

// The crews go by radius² × fineness, whose logarithm is taken from the bits so that it is exact.
fn parts_between(a: u32, b: u32) -> u32 {
    if !has(params.features, FEATURE_MESHES) || !has(colliders[b].flags, COLLIDER_MESH) {
        return 1u;
    }
    let eighths = 2u * (bitcast<u32>(colliders[a].bounding_radius) >> 20u) + (bitcast<u32>(colliders[b].triangle_density) >> 20u);
    let least = 3u * 127u + MESH_BATCH_LOAD_BITS;
    return select(MESH_BATCH_SIZE << (clamp(eighths / 8u, least, least + MAX_MESH_BATCH_BITS) - least), 0u, has(colliders[a].flags, COLLIDER_MESH));
}

@compute @workgroup_size(WORKGROUP)
fn group(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !atomic_rebuilding() {
        return;
    }
    let count = atomicLoad(&atomic_status.new_pair_count);
    if count > capacities.pairs {
        halt();
    } else if i < count {
        grouped[scan_counts[found[i].a] + found[i].arrival] = found[i].b;
    }
}

@compute @workgroup_size(WORKGROUP)
fn rank(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i >= status.new_pair_count || !rebuilding() {
        return;
    }
    let pair = found[i];
    let start = scan_counts[pair.a];
    let end = scan_counts[pair.a + 1u];
    var place = start + pair.part % (1u << PART_COUNT_SHIFT);
    for (var j = start; j < end; j++) {
        place += u32(grouped[j] < pair.b);
    }
    new_pairs[place] = Pair(pair.a, pair.b, fat_aabbs[pair.a].body, fat_aabbs[pair.b].body, pair.part, 0u);
}
