// A body is lost once it leaves the world's bounds, or its numbers overflow.

// Goes by the bits, as a GPU may assume that there are no NaNs and no infinities.
fn is_bounded(v: vec3f) -> bool {
    return all((bitcast<vec3u>(v) & vec3u(0x7fffffffu)) < vec3u(bitcast<u32>(RUNAWAY_SPEED)));
}

fn is_lost(moved: BodyDelta) -> bool {
    let end = moved.start_center + moved.translation;
    let is_outside = any(end < params.lower_bounds) || any(end > params.upper_bounds);
    return moved.overflowed != 0u || !is_bounded(end) || !is_bounded(moved.rotation.xyz) || (is_outside && any(moved.translation != vec3f()));
}

fn lost_flags(flags: u32) -> u32 {
    return (flags & (BODY_REPORTS_EVENTS | BODY_REMOVED)) | BODY_LOST;
}
