// Fits the internal nodes of an implicit BVH, which `query/build_bvh` describes, to its leaves.

#import lists/chunks

// The tree, with a leaf for each item of the list.
var<storage, read_write> destination: array<Aabb>;

// Sets each internal node to the union of its children, three levels in a dispatch. A thread takes
// one node at depth 3 · `dispatch.iteration`, with its two children and four grandchildren.
@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let subtree_root = (1u << (3u * dispatch.iteration)) + item_index(id);
    if is_idle(item_index(id), 1u << (3u * dispatch.iteration)) {
        return;
    }
    // k numbers the subtree's nodes as a heap of their own, so counting down fits children first.
    // Under node 9, k = 1 is node 9, k = 2 and 3 are 18 and 19, and k = 4 to 7 are 36 to 39.
    for (var k = 7u; k > 0u; k--) {
        let node = ((subtree_root - 1u) << firstLeadingBit(k)) + k;
        if node < list_length() {
            destination[node] = Aabb(
                min(destination[2u * node].min, destination[2u * node + 1u].min),
                NONE,
                max(destination[2u * node].max, destination[2u * node + 1u].max),
                0u,
            );
        }
    }
}
