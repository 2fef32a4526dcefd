// What the shape pairs share: solids in, contact points out. Places are measured from body A's
// centre of mass.

#import geometry/solid

// Up to four points on A's surface, one in each lane.
struct Contact {
    // From A to B.
    normal: vec3f,
    x: vec4f,
    y: vec4f,
    z: vec4f,
    // FAR where there is no point.
    separation: vec4f,
}

fn no_contact() -> Contact {
    return Contact(UP, vec4f(), vec4f(), vec4f(), vec4f(FAR));
}

fn two_points(normal: vec3f, p: vec3f, q: vec3f, separation: vec2f) -> Contact {
    return Contact(
        normal,
        vec4f(p.x, q.x, 0.0, 0.0),
        vec4f(p.y, q.y, 0.0, 0.0),
        vec4f(p.z, q.z, 0.0, 0.0),
        vec4f(separation, FAR, FAR),
    );
}

fn one_point(normal: vec3f, p: vec3f, separation: f32) -> Contact {
    return two_points(normal, p, p, vec2f(separation, FAR));
}

// The same contact, seen from the other solid.
fn flipped(c: Contact) -> Contact {
    let gap = select(vec4f(), c.separation, c.separation < vec4f(FAR));
    return Contact(-c.normal, c.x + c.normal.x * gap, c.y + c.normal.y * gap, c.z + c.normal.z * gap, c.separation);
}

// The (s, t) that bring s · a nearest to offset + t · b, for unit a and b, with |(s, t)| ≤ reach.
fn nearest_on_segments(a: vec3f, b: vec3f, offset: vec3f, reach: vec2f) -> vec2f {
    let cosine = dot(a, b);
    let across = cross(a, b);
    let free = dot(cross(offset, b), across) / max(dot(across, across), 1e-10);
    let t = clamp(clamp(free, -reach.x, reach.x) * cosine - dot(offset, b), -reach.y, reach.y);
    return vec2f(clamp(t * cosine + dot(offset, a), -reach.x, reach.x), t);
}
