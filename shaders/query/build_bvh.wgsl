// Builds the BVH that queries, wheels and characters traverse. It is built anew each time, never
// refitted.
//
// The BVH is implicit: a complete binary tree, laid out like a binary heap, with no pointers. Node
// 1 is the root, and node k has the children 2k and 2k + 1. With n colliders, nodes 1 to n − 1 are
// internal and nodes n to 2n − 1 are the leaves. So the tree's shape is fixed, and only the order
// of the leaves is chosen. They are sorted along a Hilbert curve, on which every contiguous range
// is compact in space.
//
// A Hilbert index has 48 bits, more than a key holds, so the stable radix sort takes it in two
// halves:
//
//   low_keys, sort, high_keys, sort, write_leaves, and fit_internal_nodes from the leaves up.

#import broadphase/grid

// The buffer in which the next sort starts: a (key, collider) for each collider.
var<storage, read_write> destination: array<KeyValue>;

// Keys the colliders by the low 24 bits of their Hilbert index.
@compute @workgroup_size(WORKGROUP)
fn low_keys(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.collider_count) {
        destination[i] = KeyValue(interleave(hilbert_index(query_aabbs[i])), i);
    }
}

// Replaces each key, in the order that the first sort left, with the high 24 bits.
@compute @workgroup_size(WORKGROUP)
fn high_keys(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.collider_count) {
        destination[i].key = interleave(hilbert_index(query_aabbs[destination[i].value]) >> vec3u(8u));
    }
}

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

// Copies the AABBs to the leaves, in sorted order from left to right. A leaf's `body` holds its
// collider.
//
// Unless n is a power of two, the leaves lie on two levels, and the deeper ones are further left.
// So the order starts at the first power of two above n, and wraps from node 2n − 1 to node n. For
// n = 5 it is 8, 9, 5, 6, 7.
@compute @workgroup_size(WORKGROUP)
fn write_leaves(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    let n = params.collider_count;
    if !is_idle(i, n) {
        var leaf = query_aabbs[bvh_order[i].value];
        leaf.body = bvh_order[i].value;
        bvh[n + (i + (2u << firstLeadingBit(n))) % n] = leaf;
    }
}

// Sets each internal node to the union of its children, three levels in a dispatch. A thread takes
// one node at depth 3 · `dispatch.iteration`, with its two children and four grandchildren.
@compute @workgroup_size(WORKGROUP)
fn fit_internal_nodes(@builtin(global_invocation_id) id: vec3u) {
    let subtree_root = (1u << (3u * dispatch.iteration)) + item_index(id);
    if is_idle(item_index(id), 1u << (3u * dispatch.iteration)) {
        return;
    }
    // k numbers the subtree's nodes as a heap of their own, so counting down fits children first.
    for (var k = 7u; k > 0u; k--) {
        let node = ((subtree_root - 1u) << firstLeadingBit(k)) + k;
        if node < params.collider_count {
            bvh[node] = Aabb(
                min(bvh[2u * node].min, bvh[2u * node + 1u].min),
                NONE,
                max(bvh[2u * node].max, bvh[2u * node + 1u].max),
                0u,
            );
        }
    }
}
