// Tests whether a body is rigidly attached to another through the hierarchy of parents and
// children.

// Whether one of the pair's bodies is fixed to the other. Such a pair must not collide. A child
// that is not dynamic follows its parent, so a contact between them would never separate, and would
// push the parent along for ever.
fn are_fixed_together(pair: Pair) -> bool {
    return is_fixed_to(pair.body_a, pair.body_b) || is_fixed_to(pair.body_b, pair.body_a);
}

// Whether `child` is `ancestor` itself, or descends from it through bodies none of which is
// dynamic. `ancestor` may be dynamic.
fn is_fixed_to(child: u32, ancestor: u32) -> bool {
    var body = child;
    while has(params.features, FEATURE_HIERARCHY) && body != ancestor
        && (bodies[body].flags & (BODY_CHILD | BODY_DYNAMIC)) == BODY_CHILD {
        body = hierarchy_parent(bodies[body].hierarchy);
    }
    return body == ancestor;
}
