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
//   low_keys, sort, high_keys, sort, write_leaves, and `lists/fit_bvh` from the leaves up.
//
// A batch also runs `world_keys` and a third sort, which gives each world a tree (`lists/forest`).

#import broadphase/hilbert_order

// The buffer in which the next sort starts: a (key, collider) for each collider.
var<storage, read_write> destination: array<KeyValue>;

// Keys the colliders by the low 24 bits of their Hilbert index.
@compute @workgroup_size(WORKGROUP)
fn low_keys(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.collider_count) {
        destination[i] = KeyValue(interleave(hilbert_index_of(i)), i);
    }
}

// Replaces each key, in the order that the first sort left, with the high 24 bits.
@compute @workgroup_size(WORKGROUP)
fn high_keys(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.collider_count) {
        destination[i].key = interleave(hilbert_index_of(destination[i].value) >> vec3u(8u));
    }
}

@compute @workgroup_size(WORKGROUP)
fn world_keys(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.collider_count) {
        destination[i].key = world_index_of(owner_of(destination[i].value));
    }
}

// The body that a collider is on, or for a free slot was on.
fn owner_of(collider: u32) -> u32 {
    return select(colliders[collider].body, colliders[collider].next, colliders[collider].body == NONE);
}

fn hilbert_index_of(collider: u32) -> vec3u {
    enter_world_of(owner_of(collider));
    return hilbert_index(query_aabbs[collider]);
}

// Copies the AABBs to the leaves, in sorted order from left to right. A leaf's `body` holds its
// collider.
@compute @workgroup_size(WORKGROUP)
fn write_leaves(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.collider_count) {
        var leaf = query_aabbs[bvh_order[i].value];
        leaf.body = bvh_order[i].value;
        bvh[leaf_node(i)] = leaf;
    }
}
