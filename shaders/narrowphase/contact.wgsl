// The contact points that every pair of shapes produces, before they become a manifold. Positions
// are in world axes, relative to body A's centre of mass.

#import geometry/convex_shape

// Up to four points on A's surface with one normal. Each point is one lane of the vectors.
struct Contact {
    // The unit normal, from A to B.
    normal: vec3f,
    x: vec4f,
    y: vec4f,
    z: vec4f,
    // Signed distance along the normal, negative for an overlap. `FAR` marks an absent point.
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

// The same contact with A and B swapped: the normal is reversed, and the points move to the other
// surface.
fn flipped(c: Contact) -> Contact {
    let gap = select(vec4f(), c.separation, c.separation < vec4f(FAR));
    return Contact(
        -c.normal,
        c.x + c.normal.x * gap,
        c.y + c.normal.y * gap,
        c.z + c.normal.z * gap,
        c.separation,
    );
}

// The same contact with its points moved by `offset`.
fn translated(c: Contact, offset: vec3f) -> Contact {
    return Contact(c.normal, c.x + offset.x, c.y + offset.y, c.z + offset.z, c.separation);
}
