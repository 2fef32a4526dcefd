// A body is lost once it leaves the world's bounds, or its numbers overflow.

// Goes by the bits, as a GPU may assume that there are no NaNs and no infinities.
fn is_tame(v: vec3f) -> bool {
    return all((bitcast<vec3u>(v) & vec3u(0x7fffffffu)) < vec3u(bitcast<u32>(RUNAWAY)));
}

fn is_leaving(moved: Progress) -> bool {
    let end = moved.start + moved.translation;
    let is_outside = any(end < params.lower_bounds) || any(end > params.upper_bounds);
    return moved.has_run_away != 0u || !is_tame(end) || !is_tame(moved.rotation.xyz) || (is_outside && any(moved.translation != vec3f()));
}

fn lost_flags(flags: u32) -> u32 {
    return (flags & (LISTENS | REMOVED)) | LOST;
}
