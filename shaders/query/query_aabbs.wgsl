// Computes the AABB of each collider at its current pose, with no motion and no margin, for the
// BVH.
//
// A free slot, or a collider of a lost body, gets an inverted AABB. No query hits that, and it adds
// nothing to a union.

#import geometry/convex_shape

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
    let pose = collider_pose(collider, states[collider.body], vec3f());
    // The oriented box and the bounding sphere both contain the collider, so take the tighter on
    // each axis.
    let box_extent = abs_matrix(matrix_from_quat(pose.rotation)) * collider.half_extents + collider.radius;
    let extent = min(box_extent, vec3f(collider.bounding_radius));
    let flags = filter_flags(bodies[collider.body].flags, collider.flags);
    query_aabbs[i] = Aabb(pose.offset - extent, collider.body, pose.offset + extent, flags);
}
