// Marks the new pairs whose bodies a joint keeps from colliding. A body's links are the last of its sides.

var<storage, read> sides: array<Entry>;
var<storage, read> side_starts: array<u32>;
var<storage, read_write> new_pairs: array<Pair>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if !rebuilding() || i >= status.new_pair_count - link_count() {
        return;
    }
    // Only a dynamic body has sides.
    let a = new_pairs[i].body_a;
    let b = new_pairs[i].body_b;
    let body = select(b, a, side_starts[a + 1u] > side_starts[a]);
    for (var k = side_starts[body + 1u]; k > side_starts[body]; k--) {
        let link = new_pairs[sides[k - 1u].value / 2u];
        if !is_link(link) {
            return;
        } else if link.a >> LINK_SHIFT == JOINT_LINK && link.b == SEPARATES && link.body_a + link.body_b == a + b {
            new_pairs[i].part |= EXEMPT;
        }
    }
}
