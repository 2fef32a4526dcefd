// What is left of a character's move among the planes that it touches.

// Up to four normals, the newest first. Those that are absent are zero.
alias Planes = mat4x3f;

fn with_plane(planes: Planes, normal: vec3f) -> Planes {
    return Planes(normal, planes[0], planes[1], planes[2]);
}

fn flat_part(v: vec3f) -> vec3f {
    return vec3f(v.x, 0.0, v.z);
}

// The nearest move to `wish` that goes into no plane: itself, along one plane, along the crease of two, or none.
fn slid(wish: vec3f, planes: Planes) -> vec3f {
    var best = select(vec3f(), wish, is_clear(wish, planes, wish));
    var turned = planes;
    for (var k = 0u; k < 4u; k++) {
        best = longer_clear(best, wish - turned[0] * dot(wish, turned[0]), planes, wish);
        best = longer_clear(best, along_crease(wish, turned[0], turned[1]), planes, wish);
        best = longer_clear(best, along_crease(wish, turned[0], turned[2]), planes, wish);
        turned = with_plane(turned, turned[3]);
    }
    return best;
}

fn along_crease(wish: vec3f, first: vec3f, second: vec3f) -> vec3f {
    let crease = cross(first, second);
    return select(vec3f(), crease * (dot(wish, crease) / max(dot(crease, crease), 1e-8)), dot(crease, crease) > 1e-8);
}

fn is_clear(way: vec3f, planes: Planes, wish: vec3f) -> bool {
    return all(way * planes >= vec4f(-1e-5 * length(wish)));
}

fn longer_clear(best: vec3f, other: vec3f, planes: Planes, wish: vec3f) -> vec3f {
    return select(best, other, is_clear(other, planes, wish) && dot(other, other) > dot(best, best));
}

// On ground that it can walk on, the downward part of a wish only keeps it on that ground.
fn way_among(wish: vec3f, planes: Planes, ground: vec3f) -> vec3f {
    var way = wish;
    if ground.y > 0.0 && wish.y < 0.0 {
        way.y = clamp(-dot(ground.xz, wish.xz) / ground.y, wish.y, 0.0);
    }
    return slid(way, planes);
}
