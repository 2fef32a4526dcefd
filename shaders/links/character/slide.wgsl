// Clips a character's move against the planes that it touches: the "slide" of collide and slide.

// Up to four plane normals, newest first. Unused columns are zero.
alias Planes = mat4x3f;

// Adds a plane, and drops the oldest.
fn with_plane(planes: Planes, normal: vec3f) -> Planes {
    return Planes(normal, planes[0], planes[1], planes[2]);
}

fn horizontal(v: vec3f) -> vec3f {
    return vec3f(v.x, 0.0, v.z);
}

// The move nearest to `desired` that enters no plane. It is `desired` itself, its projection on one
// plane, its projection on the crease of two, or zero. Of these projections the longest is the
// nearest.
fn clip_move(desired: vec3f, planes: Planes) -> vec3f {
    var best = select(vec3f(), desired, is_allowed(desired, planes, desired));
    // Cycling the columns visits every plane and every pair of planes.
    var cycled = planes;
    for (var k = 0u; k < 4u; k++) {
        best = longer_allowed(best, desired - cycled[0] * dot(desired, cycled[0]), planes, desired);
        best = longer_allowed(best, along_crease(desired, cycled[0], cycled[1]), planes, desired);
        best = longer_allowed(best, along_crease(desired, cycled[0], cycled[2]), planes, desired);
        cycled = with_plane(cycled, cycled[3]);
    }
    return best;
}

// Projects a move on the line in which two planes meet. Gives zero if they are parallel.
fn along_crease(desired: vec3f, normal_a: vec3f, normal_b: vec3f) -> vec3f {
    let crease = cross(normal_a, normal_b);
    let projected = crease * (dot(desired, crease) / max(dot(crease, crease), 1e-8));
    return select(vec3f(), projected, dot(crease, crease) > 1e-8);
}

// Whether `candidate` enters no plane, with a tolerance relative to the length of `desired`.
fn is_allowed(candidate: vec3f, planes: Planes, desired: vec3f) -> bool {
    return all(candidate * planes >= vec4f(-1e-5 * length(desired)));
}

// `candidate` if it is allowed and longer than `best`, and otherwise `best`.
fn longer_allowed(best: vec3f, candidate: vec3f, planes: Planes, desired: vec3f) -> vec3f {
    let is_better = is_allowed(candidate, planes, desired) && dot(candidate, candidate) > dot(best, best);
    return select(best, candidate, is_better);
}

// Like `clip_move`, but on walkable ground the downward part of the move only keeps the character
// on that ground. Otherwise gravity would slide it down every slope.
fn clip_walk(desired: vec3f, planes: Planes, ground_normal: vec3f) -> vec3f {
    var walk = desired;
    if ground_normal.y > 0.0 && desired.y < 0.0 {
        walk.y = clamp(-dot(ground_normal.xz, desired.xz) / ground_normal.y, desired.y, 0.0);
    }
    return clip_move(walk, planes);
}
