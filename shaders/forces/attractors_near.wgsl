// Visits the attractors that may reach a point of the world that the thread has entered: those whose
// leaves in `attractor_bvh` contain it, or all of them in a world that has too few for a BVH.

// Returns the index of the next such attractor, or NONE. `cursor` must start at 1. It is the
// next node of the BVH to visit, or without one the next attractor's index plus one.
fn next_attractor(cursor: ptr<function, u32>, point: vec3f) -> u32 {
    if !has(world.features, FEATURE_ATTRACTOR_BVH) {
        let index = *cursor - 1u;
        *cursor += 1u;
        return select(NONE, world.first_attractor + index, index < world.attractor_count);
    }
    while *cursor != 0u {
        let node = *cursor;
        let aabb = attractor_bvh[2u * world.first_attractor + node];
        let is_inside = all(aabb.min <= point) && all(point <= aabb.max);
        if is_inside && node < world.attractor_count {
            *cursor = 2u * node;
            continue;
        }
        // Climb while the node is a right child, and then go to its sibling. The root has none.
        let next = (node + 1u) >> countTrailingZeros(node + 1u);
        *cursor = select(next, 0u, next == 1u);
        if is_inside {
            return aabb.body;
        }
    }
    return NONE;
}
