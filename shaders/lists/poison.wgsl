// Only for tests: fills a buffer with garbage, so that a kernel which reads what no other has
// written gives itself away.

var<storage, read_write> destination: array<u32>;

// A NaN as a float, far out of bounds as an index, and with nearly every flag set.
const POISON = 0xfffffbadu;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !is_idle(item_index(id), arrayLength(&destination)) {
        destination[item_index(id)] = POISON;
    }
}
