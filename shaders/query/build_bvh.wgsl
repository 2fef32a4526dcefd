// Builds the tree that queries walk. The colliders are sorted along a Hilbert curve, every stretch of
// which is compact, so the tree can simply halve the list. The sort takes the keys in two halves.

#import broadphase/grid

var<storage, read_write> destination: array<KeyValue>;

@compute @workgroup_size(WORKGROUP)
fn low_keys(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.collider_count) {
        destination[i] = KeyValue(interleave(place_on_curve(query_aabbs[i])), i);
    }
}

@compute @workgroup_size(WORKGROUP)
fn high_keys(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.collider_count) {
        destination[i].key = interleave(place_on_curve(query_aabbs[destination[i].value]) >> vec3u(8u));
    }
}

// Skilling's transform (2004), with 16 bits an axis. Space wraps, so a runaway body changes nothing.
fn place_on_curve(b: Aabb) -> vec3u {
    var p = (bitcast<vec3u>((quantise(b.min) + quantise(b.max)) >> vec3u(2u)) + CURVE_MIDDLE) & vec3u(0xffffu);
    for (var bit = 1u << 15u; bit > 1u; bit >>= 1u) {
        p.x ^= select(0u, bit - 1u, has(p.x, bit));
        p = vec3u(exchange(p.xy, bit), p.z);
        p = vec3u(exchange(p.xz, bit), p.y).xzy;
    }
    p.y ^= p.x;
    p.z ^= p.y;
    var parity = p.z >> 1u;
    for (var shift = 1u; shift < 16u; shift *= 2u) {
        parity ^= parity >> shift;
    }
    return p ^ vec3u(parity);
}

fn exchange(p: vec2u, bit: u32) -> vec2u {
    return p ^ select(vec2u((p.x ^ p.y) & (bit - 1u)), vec2u(bit - 1u, 0u), has(p.y, bit));
}

// The low eight bits of each, in turn.
fn interleave(p: vec3u) -> u32 {
    var v = p & vec3u(0xffu);
    v = (v | (v << vec3u(8u))) & vec3u(0x00f00fu);
    v = (v | (v << vec3u(4u))) & vec3u(0x0c30c3u);
    v = (v | (v << vec3u(2u))) & vec3u(0x249249u);
    return dot(v, vec3u(4u, 2u, 1u));
}

// From left to right, the leaves on the last level come first.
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

// A thread fills in a node of level 3 · `round` and the two levels under it.
@compute @workgroup_size(WORKGROUP)
fn fit_internal_nodes(@builtin(global_invocation_id) id: vec3u) {
    let top = (1u << (3u * dispatch.iteration)) + item_index(id);
    if is_idle(item_index(id), 1u << (3u * dispatch.iteration)) {
        return;
    }
    for (var k = 7u; k > 0u; k--) {
        let node = ((top - 1u) << firstLeadingBit(k)) + k;
        if node < params.collider_count {
            bvh[node] = Aabb(min(bvh[2u * node].min, bvh[2u * node + 1u].min), NONE, max(bvh[2u * node].max, bvh[2u * node + 1u].max), 0u);
        }
    }
}
