// Shape casts: finds the first collider that each moving convex shape in `queries` hits, with one
// thread for each.

#import query/search

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.query_count) {
        hits[i] = flag_if_unfinished(closest_shape_hit(queries[i], CastOptions(0.0, 0.0, 0u)));
    }
}
