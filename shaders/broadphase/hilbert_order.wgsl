// The order of the leaves of an implicit BVH, which `query/build_bvh` describes.

#import broadphase/grid
#import lists/forest

// The Hilbert index of the AABB's centre, by Skilling's transform (2004). The result is transposed:
// interleaving the 16 bits of its three components gives the index.
fn hilbert_index(aabb: Aabb) -> vec3u {
    // The centre is in units of two broadphase quanta. It wraps around, so a runaway body changes
    // nothing.
    let center = (quantise(aabb.min) + quantise(aabb.max)) >> vec3u(2u);
    var p = (bitcast<vec3u>(center) + HILBERT_ORIGIN) & vec3u(0xffffu);
    // From the coarsest octant to the finest, undo the curve's reflections and rotations.
    for (var bit = 1u << 15u; bit > 1u; bit >>= 1u) {
        p.x ^= select(0u, bit - 1u, has(p.x, bit));
        p = vec3u(invert_or_exchange(p.xy, bit), p.z);
        p = vec3u(invert_or_exchange(p.xz, bit), p.y).xzy;
    }
    // The bits are a Gray code of the index. XOR each with all that come before it.
    p.y ^= p.x;
    p.z ^= p.y;
    var parity = p.z >> 1u;
    for (var shift = 1u; shift < 16u; shift *= 2u) {
        parity ^= parity >> shift;
    }
    return p ^ vec3u(parity);
}

// If `bit` is set in p.y, inverts the bits of p.x below it. Otherwise swaps those bits of p.x and
// p.y.
fn invert_or_exchange(p: vec2u, bit: u32) -> vec2u {
    return p ^ select(vec2u((p.x ^ p.y) & (bit - 1u)), vec2u(bit - 1u, 0u), has(p.y, bit));
}

// Interleaves the low eight bits of each component, as a Morton code does: x₇ y₇ z₇ … x₀ y₀ z₀.
fn interleave(p: vec3u) -> u32 {
    var v = p & vec3u(0xffu);
    v = (v | (v << vec3u(8u))) & vec3u(0x00f00fu);
    v = (v | (v << vec3u(4u))) & vec3u(0x0c30c3u);
    v = (v | (v << vec3u(2u))) & vec3u(0x249249u);
    return dot(v, vec3u(4u, 2u, 1u));
}
