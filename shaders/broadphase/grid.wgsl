// The grid of the sort-and-sweep broadphase, and the sort keys that it gives.
//
// A single sweep along x would test each collider against all that share its range of x, which in a
// flat scene is thousands. So space is cut into long, thin cells, and each is swept on its own (Liu
// et al. 2010). The terms:
//
//   quantum  The grid's unit of length. Coordinates are rounded down to whole quanta, and all that
//            follows is integer arithmetic, so both backends agree exactly. It is shorter along
//            an axis on which nearly all colliders are thin.
//   strip    A cell of the grid: 256 quanta long in x, and 8 wide in y and z. On level 0 that width
//            is a few typical colliders.
//   level    One of 16 grids, each with quanta 4 times as large as the last. A collider is listed
//            on the finest level on which it spans less than MAX_SPAN quanta, so that it touches at
//            most 2 × 3 × 3 strips, however large it is.
//   bucket   A hash of a strip's coordinates. Space wraps around, so the grid needs no bounds and a
//            runaway body changes nothing. Strips that share a bucket only cost extra AABB tests.
//   entry    A (key, collider) for one strip that the collider's fat AABB touches.
//
// From the high bits to the low, a key is
//
//   | level: 4 bits | bucket: params.bucket_bits | the AABB's minimum x within the strip: 8 bits |
//
// so one radix sort groups the entries by strip and orders each strip along x. `bin_colliders`
// writes the entries, and `sweep_pairs` sweeps them.
//
// The worlds of a batch share the buckets, and each has quanta of its own. The functions here work in
// the world that the thread has entered.

// An AABB in the quanta of one level. Both ends are inclusive.
struct QuantisedAabb {
    min: vec3i,
    max: vec3i,
}

// The base-2 logarithm of a strip's size in quanta.
const STRIP_BITS = vec3u(STRIP_LENGTH_BITS, STRIP_WIDTH_BITS, STRIP_WIDTH_BITS);
// The largest x offset within a strip, and so the mask of that part of a key.
const MAX_X_OFFSET = (1i << STRIP_LENGTH_BITS) - 1i;

// Converts a point from metres to the quanta of level 0.
fn quantise(point: vec3f) -> vec3i {
    return vec3i(clamp(floor(point * world.quanta_per_metre), vec3f(-MAX_QUANTA), vec3f(MAX_QUANTA)));
}

// The finest level on which the AABB spans less than MAX_SPAN quanta along every axis.
fn level_of(aabb: Aabb) -> u32 {
    let span = vec3u(max(quantise(aabb.max) - quantise(aabb.min), vec3i()));
    let excess_bits = 32u - countLeadingZeros(max(max(span.x, span.y), span.z) / MAX_SPAN);
    return (excess_bits + LEVEL_BITS - 1u) / LEVEL_BITS;
}

// Worlds that fill the same space would all meet in the same strips. So on every level, each is moved
// to other buckets, and along them, by this many quanta.
fn world_shift() -> vec3i {
    let hash = world_index * WORLD_HASH;
    return vec3i(vec3u(hash >> (32u - STRIP_LENGTH_BITS), 0u, extractBits(hash, 4u, 20u) << STRIP_WIDTH_BITS));
}

// Converts a point from metres to the quanta of `level`.
fn quantise_on(level: u32, point: vec3f) -> vec3i {
    return (quantise(point) >> vec3u(level * LEVEL_BITS)) + world_shift();
}

fn quantise_aabb(level: u32, aabb: Aabb) -> QuantisedAabb {
    let lower = quantise_on(level, aabb.min);
    return QuantisedAabb(lower, max(lower, quantise_on(level, aabb.max)));
}

// The coordinates of the strip that contains a quantised point.
fn strip_at(quanta: vec3i) -> vec3i {
    return quanta >> STRIP_BITS;
}

// How many strips the AABB touches.
fn strip_count(quantised: QuantisedAabb) -> u32 {
    let size = vec3u(strip_at(quantised.max) - strip_at(quantised.min)) + 1u;
    return size.x * size.y * size.z;
}

// Enumerates the strips that the AABB touches. z varies fastest, and x slowest.
fn nth_strip(quantised: QuantisedAabb, n: u32) -> vec3i {
    let size = vec3u(strip_at(quantised.max) - strip_at(quantised.min)) + 1u;
    let row = n / size.z;
    let slab = row / size.y;
    return strip_at(quantised.min) + vec3i(vec3u(slab, row - slab * size.y, n - row * size.z));
}

// The smallest key of a level.
fn level_key(level: u32) -> u32 {
    return level << (params.bucket_bits + STRIP_LENGTH_BITS);
}

// The smallest key of a strip: its level and its bucket, with an x offset of 0.
fn strip_key(level: u32, strip: vec3i) -> u32 {
    let hash = dot(bitcast<vec3u>(strip), vec3u(BUCKET_STRIDE_X, BUCKET_STRIDE_Y, 1u));
    let bucket = hash & ((1u << params.bucket_bits) - 1u);
    return level_key(level) | (bucket << STRIP_LENGTH_BITS);
}

// How many quanta `x` lies from the strip's start, clamped to the strip.
fn x_offset_in(strip: vec3i, x: i32) -> u32 {
    return u32(clamp(x - (strip.x << STRIP_LENGTH_BITS), 0i, MAX_X_OFFSET));
}

// Whether the collider's body is static. Two such colliders never make a pair.
fn is_static(aabb: Aabb) -> bool {
    return !has(aabb.flags, BODY_DYNAMIC | BODY_KINEMATIC);
}
