// Fits the internal nodes of an implicit BVH, which `query/build_bvh` describes, to its leaves.

#import lists/chunks
#import lists/forest

// The trees, with a leaf for each item of the list.
var<storage, read_write> destination: array<Aabb>;

// Sets each internal node to the union of its children, three levels in a dispatch. A tree has a
// thread for each node number below its leaves'. Those at depth 3 · `dispatch.iteration` take their
// node, with its two children and four grandchildren.
@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if is_idle(item_index(id), list_length()) {
        return;
    }
    let tree = tree_with(item_index(id));
    let subtree_root = item_index(id) - tree.first_leaf;
    if subtree_root >> (3u * dispatch.iteration) != 1u {
        return;
    }
    let base = 2u * tree.first_leaf;
    // k numbers the subtree's nodes as a heap of their own, so counting down fits children first.
    // Under node 9, k = 1 is node 9, k = 2 and 3 are 18 and 19, and k = 4 to 7 are 36 to 39.
    for (var k = 7u; k > 0u; k--) {
        let node = ((subtree_root - 1u) << firstLeadingBit(k)) + k;
        if node < tree.leaf_count {
            let left = destination[base + 2u * node];
            let right = destination[base + 2u * node + 1u];
            destination[base + node] = Aabb(min(left.min, right.min), NONE, max(left.max, right.max), 0u);
        }
    }
}
