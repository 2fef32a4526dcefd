// The first collider in the way of each moving shape.

#import query/search

var<storage, read> queries: array<Query>;
var<storage, read_write> hits: array<Hit>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if !idle(i, params.query_count) {
        hits[i] = unless_cut(first_in_way(queries[i], Goals(0.0, 0.0, 0u)));
    }
}
