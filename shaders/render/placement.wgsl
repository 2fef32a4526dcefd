// Places colliders and points of bodies relative to the eye, from the interpolated poses.

#import render/frame

struct Instance {
    collider: u32,
    // Its body's colour, in sRGB and 8 bits a channel.
    color: u32,
}

// Sorted by shape and by role. See `src/render/instances.rs`.
var<storage, read> instances: array<Instance>;

// A collider at the pose at which it is drawn. Its shape is the box `half`, inflated by `radius`.
struct PlacedCollider {
    center: vec3f,
    rotation: vec4f,
    half: vec3f,
    radius: f32,
    body: u32,
}

fn place_collider(instance: u32) -> PlacedCollider {
    let collider = colliders[instances[instance].collider];
    let rotation = multiply(poses[collider.body].rotation, collider.rotation);
    let center = point_on(collider.body, collider.center);
    return PlacedCollider(center, rotation, collider.half_extents, collider.radius, collider.body);
}

// Transforms a point from a body's frame to camera-relative space.
fn point_on(body: u32, local: vec3f) -> vec3f {
    return (poses[body].position - frame.eye) + rotate(poses[body].rotation, local);
}

fn center_of_mass(body: u32) -> vec3f {
    return point_on(body, bodies[body].center_of_mass);
}

fn is_static(body: u32) -> bool {
    return !has(bodies[body].flags, BODY_DYNAMIC | BODY_KINEMATIC);
}

// Whether the cutaway view draws this collider as glass: a tall, thin, upright, static box whose
// plane separates the eye from the camera's target, or in a batch from the middle of its own world.
fn is_cut_away(placed: PlacedCollider) -> bool {
    // The box's thinnest axis.
    let normal = rotate(placed.rotation, largest_axis(-placed.half));
    let eye_side = dot(normal, -placed.center);
    var subject = frame.forward * frame.target_depth;
    if params.world_count > 1u {
        let middle = params.tile_center + tile_offset(world_index_of(placed.body)).xz - frame.eye.xz;
        subject = vec3f(middle.x, subject.y, middle.y);
    }
    let target_side = dot(normal, subject - placed.center);
    let is_wall = placed.radius == 0.0 && abs(normal.y) < 0.3 && min3(placed.half) < 0.25 * max3(placed.half);
    let is_tall = abs(rotate(placed.rotation, placed.half).y) > 2.0 * frame.typical_size;
    return shows(SHOW_CUTAWAY) && is_static(placed.body) && is_wall && is_tall
        && eye_side * target_side < 0.0;
}
