// On the GPU a manifold stays in one slot of `manifolds` while its pair moves about in the pair
// list. `broadphase/commit_pairs` assigns the slots.

// The index in `manifolds` of pair i's manifold. A pair stores its slot XOR its own index, so that
// a zeroed buffer is a valid assignment: pair i has slot i.
fn manifold_slot(i: u32) -> u32 {
    return pairs[i].slot ^ i;
}
