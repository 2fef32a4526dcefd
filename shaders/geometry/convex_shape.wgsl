// The convex shape on which GJK and the narrowphase work, and small helpers for colliders.

#import common/math

// All points within `radius` of a core, which is a box, a convex hull or a triangle. A sphere's
// core is a box of zero size, and a capsule's is a box with only a length along Y.
struct ConvexShape {
    center: vec3f,
    // The rotation matrix. For a triangle, the columns are its three vertices instead.
    axes: mat3x3f,
    // Half extents of the core's box. A hull lies within that box.
    half: vec3f,
    radius: f32,
    // A hull's first word in `geometry`, NONE for a box core, or TRIANGLE.
    geometry_offset: u32,
}

const TRIANGLE = NONE - 1u;

fn is_hull(shape: ConvexShape) -> bool {
    return shape.geometry_offset < TRIANGLE;
}

// The unit normal of a triangle's front, from which its vertices run counter-clockwise.
fn triangle_normal(shape: ConvexShape) -> vec3f {
    return normalize(cross(shape.axes[1] - shape.axes[0], shape.axes[2] - shape.axes[0]));
}

// Half extents of an AABB around the shape. Not valid for a triangle.
fn aabb_half_extents(shape: ConvexShape) -> vec3f {
    return abs_matrix(shape.axes) * shape.half + shape.radius;
}

// A collider's pose in world axes.
struct ColliderPose {
    // The collider's centre, relative to an origin of the caller's choice.
    offset: vec3f,
    rotation: vec4f,
}

// A collider's centre relative to `origin`, and its rotation. A nearby origin keeps the precision
// far from the world's.
fn collider_pose(collider: Collider, state: State, origin: vec3f) -> ColliderPose {
    return ColliderPose(
        (state.position - origin) + rotate(state.rotation, collider.center),
        multiply(state.rotation, collider.rotation),
    );
}

// The bounding radius of the core alone. Rotation moves a round shape's surface only as much as it
// moves the core.
fn core_radius(collider: Collider) -> f32 {
    return collider.bounding_radius - collider.radius;
}

// The flags that decide what a collider may collide with: its body's, but with the collider's own
// layer and trigger flag.
fn filter_flags(body: u32, collider: u32) -> u32 {
    return (body & BODY_FILTER & ~BODY_LAYER) | (collider & (COLLIDER_TRIGGER | BODY_LAYER));
}
