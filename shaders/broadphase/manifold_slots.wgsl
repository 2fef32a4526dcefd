// Where the manifold of pair i is, for a shader that binds `pairs`.
fn slot_of(i: u32) -> u32 {
    return pairs[i].slot ^ i;
}
