// Marks the new pairs whose two bodies are connected by a joint that disables their collisions.

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !rebuilding() || i >= status.new_pair_count - link_count() {
        return;
    }
    // Only a dynamic body has a list of pairs, so search A's if it has one, and otherwise B's.
    let a = new_pairs[i].body_a;
    let b = new_pairs[i].body_b;
    let body = select(b, a, body_pair_offsets[a + 1u] > body_pair_offsets[a]);
    // The links end a body's list, so the search runs backward until the first pair of colliders.
    for (var k = body_pair_offsets[body + 1u]; k > body_pair_offsets[body]; k--) {
        let other = &new_pairs[body_pairs[k - 1u].value / 2u];
        // Its `part` is not read, as its own thread may be writing that.
        let link = Pair((*other).a, (*other).b, (*other).body_a, (*other).body_b, 0u, 0u);
        if !is_link(link) {
            return;
        }
        // The link and the pair have `body` in common, so equal sums mean the same two bodies.
        if link.a >> LINK_SHIFT == LINK_JOINT
            && link.b == JOINT_DISABLES_COLLISION
            && link.body_a + link.body_b == a + b {
            new_pairs[i].part |= PAIR_FILTERED;
        }
    }
}
