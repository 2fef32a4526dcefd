// The first collider on each ray.

#import query/search

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.query_count) {
        hits[i] = unless_cut(first_on_ray(queries[i]));
    }
}
