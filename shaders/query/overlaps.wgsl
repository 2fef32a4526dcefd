// Counts the colliders that each shape overlaps, and lists as many as it has room for.

#import query/search

var<storage, read> queries: array<Query>;
var<storage, read_write> matches: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if idle(thread(id), params.query_count) {
        return;
    }
    let query = queries[thread(id)];
    var walk = colliders_near(query, 0.0);
    var count = 0u;
    loop {
        let index = next_collider(&walk, query, 1.0);
        if index == NONE {
            break;
        }
        let met = encounter(index, query);
        if least_gap(met, 0.0, true).width < 0.0 || encloses(met.collider, met.origin) {
            count++;
            if count <= query.room {
                matches[query.first + count] = index;
            }
        }
    }
    matches[query.first] = count;
    for (var k = count + 1u; k <= query.room; k++) {
        matches[query.first + k] = NONE;
    }
}
