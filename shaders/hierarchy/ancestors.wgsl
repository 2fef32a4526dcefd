// For a shader that binds `bodies`.

// A child that is not dynamic would push its own parent on for ever.
fn are_fixed_together(pair: Pair) -> bool {
    return is_fixed_to(pair.body_a, pair.body_b) || is_fixed_to(pair.body_b, pair.body_a);
}

fn is_fixed_to(child: u32, ancestor: u32) -> bool {
    var body = child;
    while has(params.features, FEATURE_HIERARCHY) && body != ancestor && (bodies[body].flags & (BODY_CHILD | BODY_DYNAMIC)) == BODY_CHILD {
        body = parent_in(bodies[body].hierarchy);
    }
    return body == ancestor;
}
