// Each world of a batch has a BVH of its own, with the shape that it would have alone. The trees lie
// one after another in a buffer: the one whose leaves start at rank r has its node k at 2 r + k.

struct Tree {
    first_leaf: u32,
    leaf_count: u32,
}

// The tree of a world's colliders or of its attractors, as `dispatch.list` says.
fn tree_of(index: u32) -> Tree {
    let owner = worlds_at(index);
    if dispatch.list == LIST_ATTRACTORS {
        return Tree(owner.first_attractor, owner.attractor_count);
    }
    return Tree(owner.first_leaf, owner.leaf_count);
}

// The tree that has the leaf of this rank: the last that starts at or before it.
fn tree_with(rank: u32) -> Tree {
    var range = vec2u(1u, params.world_count);
    while range.x < range.y {
        range = halved(range, tree_of((range.x + range.y) / 2u).first_leaf <= rank);
    }
    return tree_of(range.x - 1u);
}

// Where the leaf of this rank is in the buffer.
//
// Unless a tree's n leaves are a power of two, they lie on two levels, and the deeper ones are further
// left. So the order starts at the first power of two above n, and wraps from node 2n − 1 to node n.
// For n = 5 it is 8, 9, 5, 6, 7.
fn leaf_node(rank: u32) -> u32 {
    let tree = tree_with(rank);
    let n = tree.leaf_count;
    return 2u * tree.first_leaf + n + (rank - tree.first_leaf + (2u << firstLeadingBit(n))) % n;
}
