// Finds every pair whose padded bounds overlap. They arrive in no fixed order, so after a scan of
// `tallies` they are grouped by their first collider and ranked by their second.

#import broadphase/grid

var<storage, read> sorted: array<Entry>;
var<storage, read> padded: array<Bounds>;
var<storage, read> colliders: array<Collider>;
// Where each level starts in `sorted`.
var<storage, read_write> levels: array<u32>;
var<storage, read_write> atomic_tallies: array<atomic<u32>>;
var<storage, read> tallies: array<u32>;
var<storage, read_write> found: array<Found>;
var<storage, read_write> grouped: array<u32>;
var<storage, read_write> new_pairs: array<Pair>;

@compute @workgroup_size(WORKGROUP)
fn begin(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if !atomic_rebuilding() {
        return;
    }
    if i < params.collider_count {
        atomicStore(&atomic_tallies[i], 0u);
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
    let i = thread(id);
    if i >= levels[LEVELS] || !atomic_rebuilding() || atomicLoad(&atomic_status.new_pair_count) > room.most_pairs {
        return;
    }
    let entry = sorted[i];
    let own = padded[entry.value];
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
    let i = thread(id);
    if i >= params.collider_count || !atomic_rebuilding() || padded[i].body == NONE {
        return;
    }
    let own = padded[i];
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
        if sorted[middle].key < key {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

// A pair that shares several strips belongs to the one that holds the larger of its minima.
fn walk(collider: u32, own: Bounds, level: u32, first: u32, key: u32, last_key: u32) {
    let end = levels[LEVELS];
    var repeats = 0u;
    for (var j = first; j < end; j++) {
        let entry = sorted[j];
        if entry.key > last_key {
            return;
        }
        let other = padded[entry.value];
        let corner = quantise(max(own.min, other.min)) >> vec3u(level * LEVEL_BITS);
        let meets = may_meet(own, other);
        let belongs = strip_key(level, strip_at(corner)) == key;
        repeats += u32(meets && !belongs);
        if meets && belongs && report(collider, entry.value) > room.most_pairs {
            return;
        } else if repeats == MEETINGS_PER_TALLY {
            // A crowd in one spot would be walked in full in each strip that reports nothing.
            repeats = 0u;
            if atomicAdd(&atomic_status.repeat_tally, 1u) > room.most_pairs / PAIRS_PER_TALLY {
                atomicMax(&atomic_status.new_pair_count, room.most_pairs + 1u);
                return;
            }
        }
    }
}

fn may_meet(a: Bounds, b: Bounds) -> bool {
    let layer = a.flags >> LAYER_SHIFT;
    let ignored = has(params.ignored_layers[layer / 4u][layer % 4u], 1u << (b.flags >> LAYER_SHIFT));
    let overlap = all(a.min <= b.max) && all(b.min <= a.max);
    let either = a.flags | b.flags;
    let matters = has(either, DYNAMIC) || (has(either, TRIGGER) && has(either, KINEMATIC));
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
    if parts > 0u && slot + parts <= room.pairs {
        let arrival = atomicAdd(&atomic_tallies[a], parts);
        for (var k = 0u; k < parts; k++) {
            found[slot + k] = Found(a, b, k | ((parts - 1u) << PARTS_SHIFT), arrival + k);
        }
    }
    return slot;
}

fn size_of(i: u32) -> f32 {
    if has(params.features, HAS_CONTINUOUS) && has(padded[i].flags, SWEPT) && !has(colliders[i].flags, MESH) {
        let size = padded[i].max - padded[i].min;
        return max(max(size.x, size.y), size.z);
    }
    return select(colliders[i].bounding_radius, FAR, has(colliders[i].flags, MESH));
}

// The crews go by radius² × fineness, whose logarithm is taken from the bits so that it is exact.
fn parts_between(a: u32, b: u32) -> u32 {
    if !has(params.features, HAS_MESHES) || !has(colliders[b].flags, MESH) {
        return 1u;
    }
    let eighths = 2u * (bitcast<u32>(colliders[a].bounding_radius) >> 20u) + (bitcast<u32>(colliders[b].fineness) >> 20u);
    let least = 3u * 127u + CREW_LOAD_BITS;
    return select(CREW_SIZE << (clamp(eighths / 8u, least, least + MOST_CREW_BITS) - least), 0u, has(colliders[a].flags, MESH));
}

@compute @workgroup_size(WORKGROUP)
fn group(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if !atomic_rebuilding() {
        return;
    }
    let count = atomicLoad(&atomic_status.new_pair_count);
    if count > room.pairs {
        halt();
    } else if i < count {
        grouped[tallies[found[i].a] + found[i].arrival] = found[i].b;
    }
}

@compute @workgroup_size(WORKGROUP)
fn rank(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if i >= status.new_pair_count || !rebuilding() {
        return;
    }
    let pair = found[i];
    let start = tallies[pair.a];
    let end = tallies[pair.a + 1u];
    var place = start + pair.part % (1u << PARTS_SHIFT);
    for (var j = start; j < end; j++) {
        place += u32(grouped[j] < pair.b);
    }
    new_pairs[place] = Pair(pair.a, pair.b, padded[pair.a].body, padded[pair.b].body, pair.part, 0u);
}
