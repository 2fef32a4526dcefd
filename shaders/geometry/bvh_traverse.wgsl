// Walks a tree of boxes along a line, nearer child first, with no stack.
//
// Node k has the children 2 k and 2 k + 1, and of n leaves the nodes n … 2 n − 1 are they. So a bit for each
// level is enough to remember which siblings are still to come.

#import common/math

struct Walk {
    // Zero at the end.
    node: u32,
    trail: u32,
    leaves: u32,
    origin: vec3f,
    // 1 / the line's direction.
    pace: vec3f,
    // Every box is grown by this.
    reach: vec3f,
}

fn start_walk(leaves: u32, origin: vec3f, direction: vec3f, reach: vec3f) -> Walk {
    let pace = signs_nonzero(direction) / max(abs(direction), vec3f(1e-18));
    return Walk(min(leaves, 1u), 0u, leaves, origin, pace, reach + 1e-6 * (abs(origin) + 1.0));
}

// FAR unless the line meets the box within `limit`.
fn entry_into(walk: Walk, low: vec3f, high: vec3f, limit: f32) -> f32 {
    let at_low = (low - walk.origin - walk.reach) * walk.pace;
    let at_high = (high - walk.origin + walk.reach) * walk.pace;
    let entry = max(max3(select(at_low, at_high, walk.pace < vec3f())), 0.0);
    let exit = min(min3(select(at_high, at_low, walk.pace < vec3f())), limit);
    return select(FAR, entry, entry <= 1.000001 * exit);
}

fn descend(walk: ptr<function, Walk>, left: f32, right: f32) {
    if min(left, right) == FAR {
        backtrack(walk);
        return;
    }
    (*walk).node = 2u * (*walk).node + u32(right < left);
    (*walk).trail = 2u * (*walk).trail + u32(max(left, right) < FAR);
}

fn backtrack(walk: ptr<function, Walk>) {
    let levels = min(countTrailingZeros((*walk).trail), 31u);
    (*walk).node = select(((*walk).node >> levels) ^ 1u, 0u, (*walk).trail == 0u);
    (*walk).trail = ((*walk).trail >> levels) & ~1u;
}
