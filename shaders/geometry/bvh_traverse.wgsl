// Stackless traversal of a BVH along a ray, nearer child first.
//
// The BVH is implicit: node k has the children 2k and 2k + 1, and with n leaves, those are the
// nodes n to 2n − 1. One bit per level is therefore enough to remember which siblings are still to
// be visited. The caller owns the loop and loads the AABBs: see `next_piece` in `pieces.wgsl`.

#import common/math

// The state of a traversal. A ray with a zero direction and an `inflation` is an AABB query.
struct BvhTraversal {
    // The next node to visit. The root is 1, and 0 means that the traversal has ended.
    node: u32,
    // Bit k is set if the sibling of the ancestor k levels up is still to be visited.
    pending: u32,
    leaf_count: u32,
    origin: vec3f,
    // 1 / direction, kept finite.
    inverse_direction: vec3f,
    // Half extents by which every AABB is grown, which turns the ray into a swept box.
    inflation: vec3f,
}

// Starts at the root. The inflation is padded for the rounding error of `origin`.
fn begin_traversal(leaf_count: u32, origin: vec3f, direction: vec3f, inflation: vec3f) -> BvhTraversal {
    let inverse_direction = signs_nonzero(direction) / max(abs(direction), vec3f(1e-18));
    return BvhTraversal(
        min(leaf_count, 1u),
        0u,
        leaf_count,
        origin,
        inverse_direction,
        inflation + 1e-6 * (abs(origin) + 1.0),
    );
}

// Slab test: the ray parameter at which the ray enters the AABB, or `FAR` if it does not within
// `limit`.
fn aabb_entry(traversal: BvhTraversal, aabb_min: vec3f, aabb_max: vec3f, limit: f32) -> f32 {
    let t_min = (aabb_min - traversal.origin - traversal.inflation) * traversal.inverse_direction;
    let t_max = (aabb_max - traversal.origin + traversal.inflation) * traversal.inverse_direction;
    let entry = max(max3(select(t_min, t_max, traversal.inverse_direction < vec3f())), 0.0);
    let exit = min(min3(select(t_max, t_min, traversal.inverse_direction < vec3f())), limit);
    return select(FAR, entry, entry <= 1.000001 * exit);
}

// Moves to the nearer child that the ray hits, given both children's results of the slab test.
fn descend(traversal: ptr<function, BvhTraversal>, left: f32, right: f32) {
    if min(left, right) == FAR {
        backtrack(traversal);
        return;
    }
    (*traversal).node = 2u * (*traversal).node + u32(right < left);
    (*traversal).pending = 2u * (*traversal).pending + u32(max(left, right) < FAR);
}

// Moves to the deepest pending sibling, or ends the traversal if there is none.
fn backtrack(traversal: ptr<function, BvhTraversal>) {
    let levels = min(countTrailingZeros((*traversal).pending), 31u);
    (*traversal).node = select(((*traversal).node >> levels) ^ 1u, 0u, (*traversal).pending == 0u);
    (*traversal).pending = ((*traversal).pending >> levels) & ~1u;
}
