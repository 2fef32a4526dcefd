// The first collider in the way of each moving shape.

#import query/search

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.query_count) {
        hits[i] = unless_cut(first_in_way(queries[i], CastOptions(0.0, 0.0, 0u)));
    }
}
