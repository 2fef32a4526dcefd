// The convex shape on which GJK and the narrowphase work, and small helpers for colliders.

#import common/math

// All points within `radius` of a core, which is a box, a cylinder, a convex hull or a triangle. A
// sphere's core is a box of zero size, and a capsule's is a box with only a length along Y.
struct ConvexShape {
    center: vec3f,
    // The rotation matrix. For a triangle, the columns are its three vertices instead.
    axes: mat3x3f,
    // Half extents of the core's box. A cylinder or a hull lies within that box.
    half: vec3f,
    radius: f32,
    // A hull's first word in `geometry`, NONE for a box core, CYLINDER or TRIANGLE.
    geometry_offset: u32,
}

const TRIANGLE = NONE - 1u;

fn is_hull(shape: ConvexShape) -> bool {
    return shape.geometry_offset < CYLINDER;
}

fn is_cylinder(shape: ConvexShape) -> bool {
    return shape.geometry_offset == CYLINDER;
}

// The radius of a sphere or a capsule, or the smaller one of a cylinder. Zero for any other shape.
fn side_radius(shape: ConvexShape) -> f32 {
    return select(shape.radius, min(shape.half.x, shape.half.z), is_cylinder(shape));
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

// The furthest travel in a step over which a collider of this bounding radius finds its contacts.
fn max_travel(bounding_radius: f32) -> f32 {
    return max(bounding_radius, min(SMALL_BODY_RADII * bounding_radius, SMALL_BODY_TRAVEL));
}

// `side_radius`, for a collider.
fn round_radius(collider: Collider) -> f32 {
    let half = collider.half_extents;
    return select(collider.radius, min(half.x, half.z), collider.geometry_offset == CYLINDER);
}

// Whether `large` is round, and so large that `small` meets a flat patch of it: see
// `narrowphase/large_round.wgsl`. A sphere needs no patch to rest on, and takes one only for its
// precision.
fn is_much_larger(large: Collider, small: Collider) -> bool {
    let ratio = select(LARGE_RADIUS_RATIO, FLAT_RADIUS_RATIO, all(small.half_extents == vec3f()));
    return round_radius(large) > small.bounding_radius * ratio;
}

fn has_large_shape(a: Collider, b: Collider) -> bool {
    return is_much_larger(a, b) || is_much_larger(b, a);
}

// The flags that decide what a collider may collide with: its body's, but with the collider's own
// layer and trigger flag.
fn filter_flags(body: u32, collider: u32) -> u32 {
    return (body & BODY_FILTER & ~BODY_LAYER) | (collider & (COLLIDER_TRIGGER | BODY_LAYER));
}

// The closest points of two segments with unit directions `a` and `b`: the (s, t) within
// ±`half_lengths` that bring s · a closest to offset + t · b.
fn closest_on_segments(a: vec3f, b: vec3f, offset: vec3f, half_lengths: vec2f) -> vec2f {
    let cosine = dot(a, b);
    let perpendicular = cross(a, b);
    let unclamped = dot(cross(offset, b), perpendicular) / max(dot(perpendicular, perpendicular), 1e-10);
    let t = clamp(
        clamp(unclamped, -half_lengths.x, half_lengths.x) * cosine - dot(offset, b),
        -half_lengths.y,
        half_lengths.y,
    );
    return vec2f(clamp(t * cosine + dot(offset, a), -half_lengths.x, half_lengths.x), t);
}
