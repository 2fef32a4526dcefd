// Marks the new pairs whose bodies a joint keeps from colliding. A body's links are the last of its sides.

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !rebuilding() || i >= status.new_pair_count - link_count() {
        return;
    }
    // Only a dynamic body has sides.
    let a = new_pairs[i].body_a;
    let b = new_pairs[i].body_b;
    let body = select(b, a, body_pair_offsets[a + 1u] > body_pair_offsets[a]);
    for (var k = body_pair_offsets[body + 1u]; k > body_pair_offsets[body]; k--) {
        let link = new_pairs[body_pairs[k - 1u].value / 2u];
        if !is_link(link) {
            return;
        } else if link.a >> LINK_SHIFT == LINK_JOINT && link.b == JOINT_DISABLES_COLLISION && link.body_a + link.body_b == a + b {
            new_pairs[i].part |= PAIR_FILTERED;
        }
    }
}
