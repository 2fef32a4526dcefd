// The box around each collider as it is now. That of a free slot is inside out, so nothing meets it.

#import geometry/solid

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.collider_count) {
        return;
    }
    let collider = colliders[i];
    if collider.body == NONE || has(bodies[collider.body].flags, BODY_LOST) {
        query_aabbs[i] = Aabb(vec3f(FAR), NONE, vec3f(-FAR), 0u);
        return;
    }
    let stance = stance_of(collider, states[collider.body], vec3f());
    let extent = min(abs_matrix(matrix_from_quat(stance.rotation)) * collider.half + collider.radius, vec3f(collider.bounding_radius));
    let flags = filter_flags(bodies[collider.body].flags, collider.flags);
    query_aabbs[i] = Aabb(stance.offset - extent, collider.body, stance.offset + extent, flags);
}
