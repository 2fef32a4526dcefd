// Detects lost bodies: those that have left the world's bounds, or whose numbers have overflowed. A
// lost body is taken out of the simulation, but keeps its slot.

// Whether every component is finite and smaller in magnitude than RUNAWAY_SPEED. This compares the
// bits, because a GPU may assume that there are no NaNs and no infinities.
fn is_bounded(v: vec3f) -> bool {
    return all((bitcast<vec3u>(v) & vec3u(0x7fffffffu)) < vec3u(bitcast<u32>(RUNAWAY_SPEED)));
}

// Whether this step's motion loses the body. A body outside the bounds is not lost while it stays
// put.
fn is_lost(delta: BodyDelta) -> bool {
    let end_center = delta.start_center + delta.translation;
    let is_outside = any(end_center < params.lower_bounds) || any(end_center > params.upper_bounds);
    return delta.overflowed != 0u || !is_bounded(end_center) || !is_bounded(delta.rotation.xyz)
        || (is_outside && any(delta.translation != vec3f()));
}

// The flags that a body has once it is lost. It becomes static, and still reports its events.
fn lost_flags(flags: u32) -> u32 {
    return (flags & (BODY_REPORTS_EVENTS | BODY_REMOVED)) | BODY_LOST;
}
