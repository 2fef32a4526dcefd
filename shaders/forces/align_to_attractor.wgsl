// Stands bodies upright on the attractor that pulls them most, such as a character on a planet.
//
// The pass runs after the solver. It rotates the body's Y axis part of the way toward the surface
// normal below the body, by changing its `BodyDelta` directly and not by a torque.

#import forces/attractors_near
#import geometry/raycast

// The pull of a body's strongest attractor.
struct Pull {
    // The unit direction to the attractor.
    down: vec3f,
    // The attractor's body, or NONE if no attractor pulls.
    source: u32,
}

// What `find_pulls` leaves for `main`. As one kernel they would need too many buffers.
var<storage, read_write> pulls: array<Pull>;

// The surface of the attractor's body, below the body that aligns to it.
struct Ground {
    normal: vec3f,
    angular_velocity: vec3f,
}

fn aligns(i: u32) -> bool {
    const REQUIRED_FLAGS = BODY_DYNAMIC | BODY_ALIGNS_TO_ATTRACTOR;
    return !is_idle(i, params.body_count) && (solver_bodies[i].flags & REQUIRED_FLAGS) == REQUIRED_FLAGS;
}

fn center_of_mass(i: u32) -> vec3f {
    return states[i].position + rotate(states[i].rotation, bodies[i].center_of_mass);
}

@compute @workgroup_size(WORKGROUP)
fn find_pulls(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !aligns(i) {
        return;
    }
    let origin = center_of_mass(i);
    enter_world_of(i);
    var max_pull = 0.0;
    var strongest = Pull(vec3f(), NONE);
    var cursor = 1u;
    loop {
        let k = next_attractor(&cursor, origin);
        if k == NONE {
            break;
        }
        let attractor = attractors[k];
        let to_attractor = (states[attractor.body].position - origin)
            + rotate(states[attractor.body].rotation, bodies[attractor.body].center_of_mass + attractor.offset);
        let dist = length(to_attractor);
        if attractor.body != i && dist > ATTRACTOR_CORE_RADIUS && dist <= attractor.range {
            let pull = attractor.constant + attractor.inverse_square / (dist * dist);
            if pull > max_pull {
                max_pull = pull;
                strongest = Pull(to_attractor / dist, attractor.body);
            }
        }
    }
    pulls[i] = strongest;
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !aligns(i) {
        return;
    }
    let ground = ground_below(i);
    let normal = ground.normal;
    if all(normal == vec3f()) {
        return;
    }
    // The shortest arc from `up` to the normal keeps the heading. A body that is upside down has no
    // shortest arc, and makes a half turn about its own X.
    let rotation = body_deltas[i].rotation;
    let up = rotate(rotation, UP);
    var full_correction = vec4f(rotate(rotation, vec3f(1.0, 0.0, 0.0)), 0.0);
    if dot(up, normal) > -0.9999 {
        full_correction = normalize(vec4f(cross(up, normal), 1.0 + dot(up, normal)));
    }
    // Blending toward the identity makes the tilt decay as exp(−ALIGN_RATE · t).
    let correction =
        normalize(mix(full_correction, vec4f(0.0, 0.0, 0.0, 1.0), exp(-ALIGN_RATE * params.timestep)));
    body_deltas[i].rotation = normalize(multiply(correction, rotation));
    body_deltas[i].angular_displacement += 2.0 * correction.xyz;
    // Relative to the ground, the body keeps only its angular velocity about the normal.
    velocities[i].angular =
        ground.angular_velocity + normal * dot(velocities[i].angular - ground.angular_velocity, normal);
    solver_bodies[i].flags |= select(0u, BODY_NEVER_SLEEPS, length(full_correction.xyz) > ALIGN_TOLERANCE);
}

// Casts a ray from body i's centre of mass toward its strongest attractor, against the solid
// colliders of that attractor's body. If the ray misses, the normal points away from the attractor.
// If no attractor pulls the body, the normal is zero.
fn ground_below(i: u32) -> Ground {
    let origin = center_of_mass(i);
    let source = pulls[i].source;
    let down = pulls[i].down;
    if source == NONE {
        return Ground();
    }
    var nearest = RayHit(-down, FAR);
    for (var index = bodies[source].first_collider; index != NONE; index = colliders[index].next) {
        let collider = colliders[index];
        let rotation = multiply(states[source].rotation, collider.rotation);
        let offset = (origin - states[source].position) - rotate(states[source].rotation, collider.center);
        let hit =
            cast_ray(collider, rotate(conjugate(rotation), offset), rotate(conjugate(rotation), down), 1e9);
        if hit.distance < nearest.distance && !has(collider.flags, COLLIDER_TRIGGER) {
            nearest = RayHit(rotate(rotation, hit.normal), hit.distance);
        }
    }
    return Ground(nearest.normal, states[source].angular_velocity);
}
