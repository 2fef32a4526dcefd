#import common/math

// Every point within `radius` of a core: a box, a hull within that box, or a triangle.
struct Solid {
    center: vec3f,
    // For a triangle, its corners.
    axes: mat3x3f,
    half: vec3f,
    radius: f32,
    // A hull's first cell, NONE or TRIANGLE.
    geometry_offset: u32,
}

const TRIANGLE = NONE - 1u;

fn is_hull(s: Solid) -> bool {
    return s.geometry_offset < TRIANGLE;
}

fn triangle_normal(s: Solid) -> vec3f {
    return normalize(cross(s.axes[1] - s.axes[0], s.axes[2] - s.axes[0]));
}

// Half of the box around it.
fn extent_of(s: Solid) -> vec3f {
    return abs_matrix(s.axes) * s.half + s.radius;
}

// A collider's frame in the world.
struct Stance {
    // Of its centre, from a point of the caller's choice.
    offset: vec3f,
    rotation: vec4f,
}

fn stance_of(collider: Collider, state: State, origin: vec3f) -> Stance {
    return Stance((state.position - origin) + rotate(state.rotation, collider.center), multiply(state.rotation, collider.rotation));
}

// How far its core reaches from its centre, which is all that spin can move.
fn core_radius(collider: Collider) -> f32 {
    return collider.bounding_radius - collider.radius;
}

// What decides which others a collider may meet. Its layer is among its own flags.
fn filter_flags(body: u32, collider: u32) -> u32 {
    return (body & BODY_FILTER & ~BODY_LAYER) | (collider & (COLLIDER_TRIGGER | BODY_LAYER));
}
