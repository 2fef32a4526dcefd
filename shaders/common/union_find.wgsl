// A lock-free union-find over the bodies, which finds the islands.
//
// An island is a set of awake dynamic bodies that contacts and links connect. Each body points to a
// parent in its island, and the root points to itself. A parent always has a lower index than its
// child. So there can be no cycles, and whatever the order of the threads, the root ends up as the
// island's lowest body.
//
// The importer defines `IslandNode`, with the field `parent` and whatever it keeps for each island.

var<storage, read_write> atomic_islands: array<IslandNode>;

// Attaches the higher root to the lower. If the higher was still a root, that ends the loop. If
// another thread gave it a parent first, only the lower of the two parents is kept, so they are
// merged next.
fn merge_islands(body_a: u32, body_b: u32) {
    var a = body_a;
    var b = body_b;
    while a != b {
        a = find_root(a);
        b = find_root(b);
        let higher = max(a, b);
        b = min(a, b);
        let old_parent = atomicMin(&atomic_islands[higher].parent, b);
        a = select(old_parent, b, old_parent == higher);
    }
}

fn find_root(body: u32) -> u32 {
    var node = body;
    var parent = atomicLoad(&atomic_islands[node].parent);
    while parent != node {
        node = parent;
        parent = atomicLoad(&atomic_islands[node].parent);
    }
    return node;
}
