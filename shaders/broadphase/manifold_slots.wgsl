// On the GPU a manifold stays in one slot of `manifolds` while its pair moves about in the pair
// list. `broadphase/commit_pairs` assigns the slots.

// The index in `manifolds` of pair i's manifold. A pair stores its slot XOR its own index, so that
// a zeroed buffer is a valid assignment: pair i has slot i.
fn manifold_slot(i: u32) -> u32 {
    return pairs[i].slot ^ i;
}

// The union of the flags of all manifolds of the pair whose parts start at `first`.
fn flags_of_parts(first: u32) -> u32 {
    var flags = 0u;
    for (var i = first; i < first + part_count(pairs[first]); i++) {
        flags |= manifolds[manifold_slot(i)].flags;
    }
    return flags;
}
