// The sweep of sort-and-sweep: finds every pair of colliders whose fat AABBs overlap, and writes
// them to `new_pairs`, sorted by (a, b, part). `broadphase/grid` explains strips, levels and keys.
//
// The kernels, in order:
//
//   begin          Clears the counters, and finds where each level starts in `sorted_entries`.
//   along_strips   Finds the pairs of colliders on the same level.
//   across_levels  Finds the pairs of a collider with those on coarser levels.
//   (prefix scan)  Turns the number of pairs of each collider A into the start of its group.
//   group          Writes each pair's collider B into the group of its collider A.
//   rank           Ranks each pair by B within its group, which gives its index in the list.
//
// Threads append to `found` in no fixed order. The last three steps sort it, so that the list is
// the same on every run.
//
// `rank` is quadratic in the size of a group. Once a group has been large, radix sorts take its
// place: `key_by_b`, a sort, `key_by_a`, a sort, and `write_sorted`.

#import broadphase/grid

// The index in `sorted_entries` at which each level starts. `levels[LEVELS]` is the number of
// entries.
var<storage, read_write> levels: array<u32>;
// Two views of one buffer. It counts the pairs of each collider A, and after the scan holds their
// offsets.
var<storage, read_write> atomic_scan_counts: array<atomic<u32>>;
var<storage, read> scan_counts: array<u32>;
// The pairs, in the order in which they were found.
var<storage, read_write> found: array<FoundPair>;
// Collider B of each pair, grouped by collider A.
var<storage, read_write> grouped: array<u32>;
// A (collider, index in `found`) for each pair, for the sorts.
var<storage, read_write> pair_keys: array<KeyValue>;

// How many entries this thread has tested.
var<private> swept: u32;
// The layers with which this thread's collider does not collide.
var<private> ignored_by_collider: u32;

fn begin_collider(aabb: Aabb) {
    enter_world_of(aabb.body);
    ignored_by_collider = layers_ignored_by(aabb.flags, world_index);
}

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
        levels[i] = lower_bound(level_key(i), 0u, atomicLoad(&atomic_status.entry_count));
    } else if i == LEVELS {
        levels[i] = atomicLoad(&atomic_status.entry_count);
        atomicStore(&atomic_status.new_pair_count, 0u);
        atomicStore(&atomic_status.duplicate_batches, 0u);
    }
}

// Tests each entry against those after it in its strip, up to the first that starts beyond its
// maximum x.
@compute @workgroup_size(WORKGROUP)
fn along_strips(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i >= levels[LEVELS] || !atomic_rebuilding()
        || atomicLoad(&atomic_status.new_pair_count) > capacities.max_pairs {
        return;
    }
    let entry = sorted_entries[i];
    let aabb = fat_aabbs[entry.value];
    begin_collider(aabb);
    let level = entry.key >> (params.bucket_bits + STRIP_LENGTH_BITS);
    let quantised = quantise_aabb(level, aabb);
    // The key holds only a hash of the strip, whose x is needed. An AABB touches at most two strips
    // along x: the entry is in the first if its x offset is that of the AABB's minimum, and else in
    // the second.
    let x_offset = entry.key & u32(MAX_X_OFFSET);
    let starts_here = x_offset == u32(quantised.min.x & MAX_X_OFFSET);
    let strip = strip_at(select(quantised.max, quantised.min, starts_here));
    let base_key = entry.key - x_offset;
    sweep_strip(entry.value, aabb, level, i + 1u, base_key, base_key | x_offset_in(strip, quantised.max.x));
}

// Looks each collider up in the strips of every coarser level. Small colliders search for large
// ones, so that no single thread has to visit everything that lies on a floor.
@compute @workgroup_size(WORKGROUP)
fn across_levels(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i >= params.collider_count || !atomic_rebuilding() || fat_aabbs[i].body == NONE {
        return;
    }
    let aabb = fat_aabbs[i];
    begin_collider(aabb);
    for (var level = level_of(aabb) + 1u; level < LEVELS; level++) {
        let start = levels[level];
        let end = levels[level + 1u];
        // This level and all coarser ones are empty.
        if start == levels[LEVELS] {
            return;
        }
        let quantised = quantise_aabb(level, aabb);
        let strips = select(strip_count(quantised), 0u, start == end);
        for (var n = 0u; n < strips; n++) {
            let strip = nth_strip(quantised, n);
            let base_key = strip_key(level, strip);
            // An entry that starts more than MAX_SPAN quanta before this AABB cannot reach it.
            let first_key = base_key | x_offset_in(strip, quantised.min.x - i32(MAX_SPAN));
            let first = lower_bound(first_key, start, end);
            sweep_strip(i, aabb, level, first, base_key, base_key | x_offset_in(strip, quantised.max.x));
        }
    }
}

// The index of the first entry in [start, end) whose key is at least `key`, or `end`.
fn lower_bound(key: u32, start: u32, end: u32) -> u32 {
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

// Tests a collider against the entries from index `first` up to the key `last_key`, in the strip
// whose smallest key is `base_key`. Gives up once there are more pairs than the world may have, or
// the thread has tested too many.
//
// Two AABBs can share several strips. Only the strip that contains the minimum corner of their
// intersection adds the pair. In the others the overlap is a duplicate.
fn sweep_strip(collider: u32, aabb: Aabb, level: u32, first: u32, base_key: u32, last_key: u32) {
    let end = levels[LEVELS];
    var duplicates = 0u;
    for (var j = first; j < end; j++) {
        let entry = sorted_entries[j];
        if entry.key > last_key {
            return;
        }
        swept++;
        if swept > MAX_SWEEP_LENGTH {
            atomicStore(&atomic_status.sweep_gave_up, 1u);
            halt();
            return;
        }
        let other = fat_aabbs[entry.value];
        // Static colliders come last among equal keys, so the rest of such a run is static too.
        if is_static(aabb) && is_static(other) && j + SHORT_STATIC_RUN < end
            && sorted_entries[j + SHORT_STATIC_RUN].key == entry.key {
            j = lower_bound(entry.key + 1u, j, end) - 1u;
            continue;
        }
        let corner = quantise_on(level, max(aabb.min, other.min));
        let is_pair = should_pair(aabb, other);
        let strip_owns_pair = strip_key(level, strip_at(corner)) == base_key;
        duplicates += u32(is_pair && !strip_owns_pair);
        if is_pair && strip_owns_pair && add_pair(collider, entry.value) > capacities.max_pairs {
            return;
        } else if duplicates == DUPLICATE_BATCH_SIZE {
            // With very many colliders in one spot, a strip that owns none of their pairs would
            // never reach the limit, and would take quadratic time. So duplicates count toward the
            // limit too.
            duplicates = 0u;
            if atomicAdd(&atomic_status.duplicate_batches, 1u) > capacities.max_pairs / PAIRS_PER_DUPLICATE_BATCH {
                atomicMax(&atomic_status.new_pair_count, capacities.max_pairs + 1u);
                return;
            }
        }
    }
}

// The AABB test and the collision filter. A pair needs a dynamic body, or else a trigger and a
// kinematic body. Its colliders must be on different bodies of one world, and on layers that do not
// ignore each other.
fn should_pair(a: Aabb, b: Aabb) -> bool {
    let overlap = all(a.min <= b.max) && all(b.min <= a.max);
    let either = a.flags | b.flags;
    let can_interact = has(either, BODY_DYNAMIC)
        || (has(either, COLLIDER_TRIGGER) && has(either, BODY_KINEMATIC));
    return overlap && a.body != b.body && can_interact && world_index_of(b.body) == world_index
        && !has(ignored_by_collider, 1u << (b.flags >> LAYER_SHIFT));
}

// Appends all parts of the pair of colliders i and j to `found`, with the smaller collider as A.
// Returns the number of pairs before it. Pairs that do not fit are still counted, so the host
// learns what it needs.
fn add_pair(i: u32, j: u32) -> u32 {
    let size_i = ordering_size(i);
    let size_j = ordering_size(j);
    let a = select(j, i, size_i < size_j || (size_i == size_j && i < j));
    let b = i + j - a;
    let parts = parts_needed(a, b);
    let slot = atomicAdd(&atomic_status.new_pair_count, parts);
    if parts > 0u && slot + parts <= capacities.pairs {
        let index_in_group = atomicAdd(&atomic_scan_counts[a], parts);
        for (var k = 0u; k < parts; k++) {
            found[slot + k] = FoundPair(a, b, k | ((parts - 1u) << PART_COUNT_SHIFT), index_in_group + k);
        }
    }
    return slot;
}

// The size that decides which collider of a pair is A. Few larger colliders fit around a small one,
// so the groups that `rank` searches stay short. A mesh counts as infinite, and so is always B. A
// fast collider counts as large as its swept AABB.
fn ordering_size(i: u32) -> f32 {
    if has(params.features, FEATURE_CCD) && has(fat_aabbs[i].flags, BODY_SWEPT)
        && !has(colliders[i].flags, COLLIDER_MESH) {
        let size = fat_aabbs[i].max - fat_aabbs[i].min;
        return max(max(size.x, size.y), size.z);
    }
    return select(colliders[i].bounding_radius, FAR, has(colliders[i].flags, COLLIDER_MESH));
}

// How many parts, each with a manifold, the pair is listed in: one for two convex colliders, and
// none for two meshes. Against a mesh it is MESH_BATCH_SIZE for each batch of triangles that A may
// cover:
//
//   log₂ batches = clamp(⌊log₂(radius² · triangle density)⌋ − MESH_BATCH_LOAD_BITS,
//                        0, MAX_MESH_BATCH_BITS)
//
// The logarithm is read from the floats' bits, so that all backends agree: bits >> 20 ≈ 8 (log₂
// x + 127).
fn parts_needed(a: u32, b: u32) -> u32 {
    if !has(params.features, FEATURE_MESHES) || !has(colliders[b].flags, COLLIDER_MESH) {
        return 1u;
    }
    let log_eighths = 2u * (bitcast<u32>(colliders[a].bounding_radius) >> 20u)
        + (bitcast<u32>(colliders[b].triangle_density) >> 20u);
    let bias = 3u * 127u + MESH_BATCH_LOAD_BITS;
    let parts = MESH_BATCH_SIZE << (clamp(log_eighths / 8u, bias, bias + MAX_MESH_BATCH_BITS) - bias);
    return select(parts, 0u, has(colliders[a].flags, COLLIDER_MESH));
}

// Writes each found pair's B into the group of its A, or halts the step if the pairs did not fit or a
// group is too large to rank.
@compute @workgroup_size(WORKGROUP)
fn group(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !atomic_rebuilding() {
        return;
    }
    let count = atomicLoad(&atomic_status.new_pair_count);
    if count > min(capacities.pairs, capacities.max_pairs) {
        halt();
    } else if i < count && capacities.sorts_pairs == 0u {
        if found[i].index_in_group == MAX_RANKED_PAIRS {
            atomicStore(&atomic_status.has_large_group, 1u);
            halt();
        }
        grouped[scan_counts[found[i].a] + found[i].index_in_group] = found[i].b;
    }
}

// A pair's index is the start of its group, plus its part, plus the number in the group with a
// lower B.
@compute @workgroup_size(WORKGROUP)
fn rank(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i >= status.new_pair_count || !rebuilding() {
        return;
    }
    let pair = found[i];
    let start = scan_counts[pair.a];
    let end = scan_counts[pair.a + 1u];
    var index = start + pair.part % (1u << PART_COUNT_SHIFT);
    for (var j = start; j < end; j++) {
        index += u32(grouped[j] < pair.b);
    }
    new_pairs[index] = listed(pair);
}

// The parts of a pair were found in order, and the sorts are stable, so they need no key.
@compute @workgroup_size(WORKGROUP)
fn key_by_b(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i < status.new_pair_count && rebuilding() {
        pair_keys[i] = KeyValue(found[i].b, i);
    }
}

@compute @workgroup_size(WORKGROUP)
fn key_by_a(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i < status.new_pair_count && rebuilding() {
        pair_keys[i].key = found[pair_keys[i].value].a;
    }
}

@compute @workgroup_size(WORKGROUP)
fn write_sorted(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i < status.new_pair_count && rebuilding() {
        new_pairs[i] = listed(found[pair_keys[i].value]);
    }
}

fn listed(pair: FoundPair) -> Pair {
    return Pair(pair.a, pair.b, fat_aabbs[pair.a].body, fat_aabbs[pair.b].body, pair.part, 0u);
}
