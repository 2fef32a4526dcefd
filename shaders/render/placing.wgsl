// Where a collider is drawn.

#import render/view

// Colliders, sorted by shape and by role.
var<storage, read> instances: array<u32>;

struct Placed {
    center: vec3f,
    rotation: vec4f,
    half: vec3f,
    radius: f32,
    body: u32,
}

fn place(instance: u32) -> Placed {
    let collider = colliders[instances[instance]];
    let rotation = multiply(poses[collider.body].rotation, collider.rotation);
    return Placed(point_on(collider.body, collider.center), rotation, collider.half, collider.radius, collider.body);
}

fn point_on(body: u32, local: vec3f) -> vec3f {
    return (poses[body].position - frame.eye) + rotate(poses[body].rotation, local);
}

fn center_of_mass(body: u32) -> vec3f {
    return point_on(body, bodies[body].center);
}

fn is_static(body: u32) -> bool {
    return !has(bodies[body].flags, BODY_DYNAMIC | BODY_KINEMATIC);
}

// A large, static, upright slab that stands between the eye and what it looks at.
fn is_cut_away(p: Placed) -> bool {
    let across = rotate(p.rotation, largest_axis(-p.half));
    let eye_side = dot(across, -p.center);
    let target_side = dot(across, frame.forward * frame.focus - p.center);
    let is_wall = p.radius == 0.0 && abs(across.y) < 0.3 && min3(p.half) < 0.25 * max3(p.half);
    let is_large = abs(rotate(p.rotation, p.half).y) > 2.0 * frame.typical_size;
    return shows(SHOW_CUTAWAY) && is_static(p.body) && is_wall && is_large && eye_side * target_side < 0.0;
}
