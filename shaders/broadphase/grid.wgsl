// Space is cut into strips that run along x, on several levels of coarseness. All of it is in
// integers, so both backends agree exactly.

// Bounds in quanta, both ends included.
struct Block {
    low: vec3i,
    high: vec3i,
}

const STRIP_BITS = vec3u(STRIP_LENGTH_BITS, STRIP_WIDTH_BITS, STRIP_WIDTH_BITS);
const LAST_PLACE = (1i << STRIP_LENGTH_BITS) - 1i;

fn quantise(point: vec3f) -> vec3i {
    return vec3i(clamp(floor(point * params.quanta_per_metre), vec3f(-LAST_QUANTUM), vec3f(LAST_QUANTUM)));
}

fn level_of(b: Aabb) -> u32 {
    let span = vec3u(max(quantise(b.max) - quantise(b.min), vec3i()));
    let spare_bits = 32u - countLeadingZeros(max(max(span.x, span.y), span.z) / LONGEST_SPAN);
    return (spare_bits + LEVEL_BITS - 1u) / LEVEL_BITS;
}

fn block_on(level: u32, b: Aabb) -> Block {
    let shift = vec3u(level * LEVEL_BITS);
    let low = quantise(b.min) >> shift;
    return Block(low, max(low, quantise(b.max) >> shift));
}

fn strip_at(quanta: vec3i) -> vec3i {
    return quanta >> STRIP_BITS;
}

fn strip_count(block: Block) -> u32 {
    let size = vec3u(strip_at(block.high) - strip_at(block.low)) + 1u;
    return size.x * size.y * size.z;
}

fn nth_strip(block: Block, n: u32) -> vec3i {
    let size = vec3u(strip_at(block.high) - strip_at(block.low)) + 1u;
    let row = n / size.z;
    let slab = row / size.y;
    return strip_at(block.low) + vec3i(vec3u(slab, row - slab * size.y, n - row * size.z));
}

fn level_key(level: u32) -> u32 {
    return level << (params.bucket_bits + STRIP_LENGTH_BITS);
}

// A key is (level, bucket, place along the strip). This is the one for place 0.
fn strip_key(level: u32, strip: vec3i) -> u32 {
    let wrapped = dot(bitcast<vec3u>(strip), vec3u(BUCKET_STRIDE_X, BUCKET_STRIDE_Y, 1u));
    let bucket = wrapped & ((1u << params.bucket_bits) - 1u);
    return level_key(level) | (bucket << STRIP_LENGTH_BITS);
}

fn place_in(strip: vec3i, x: i32) -> u32 {
    return u32(clamp(x - (strip.x << STRIP_LENGTH_BITS), 0i, LAST_PLACE));
}
