// Stands bodies on the attractor that pulls them most, by adding a turn to the step's progress.

#import geometry/raycast

struct Ground {
    normal: vec3f,
    spin: vec3f,
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.body_count) || (solver_bodies[i].flags & (BODY_DYNAMIC | BODY_ALIGNS_TO_ATTRACTOR)) != (BODY_DYNAMIC | BODY_ALIGNS_TO_ATTRACTOR) {
        return;
    }
    let ground = surface_below(i);
    let normal = ground.normal;
    if all(normal == vec3f()) {
        return;
    }
    // The shortest turn keeps the heading. From upside down, it goes over the body's own X.
    let rotation = body_deltas[i].rotation;
    let up = rotate(rotation, UP);
    var whole = vec4f(rotate(rotation, vec3f(1.0, 0.0, 0.0)), 0.0);
    if dot(up, normal) > -0.9999 {
        whole = normalize(vec4f(cross(up, normal), 1.0 + dot(up, normal)));
    }
    let turn = normalize(mix(whole, vec4f(0.0, 0.0, 0.0, 1.0), exp(-ORIENT_RATE * params.timestep)));
    body_deltas[i].rotation = normalize(multiply(turn, rotation));
    body_deltas[i].angular_displacement += 2.0 * turn.xyz;
    velocities[i].angular = ground.spin + normal * dot(velocities[i].angular - ground.spin, normal);
    solver_bodies[i].flags |= select(0u, BODY_NEVER_SLEEPS, length(whole.xyz) > UPRIGHT);
}

// Zero if nothing pulls it.
fn surface_below(i: u32) -> Ground {
    let origin = states[i].position + rotate(states[i].rotation, bodies[i].center);
    var strongest = 0.0;
    var source = NONE;
    var down = vec3f();
    for (var k = 0u; k < params.attractor_count; k++) {
        let own = attractors[k];
        let toward = (states[own.body].position - origin) + rotate(states[own.body].rotation, bodies[own.body].center + own.offset);
        let apart = length(toward);
        if own.body != i && apart > ATTRACTOR_CORE && apart <= own.range {
            let pull = own.constant + own.inverse_square / (apart * apart);
            if pull > strongest {
                strongest = pull;
                source = own.body;
                down = toward / apart;
            }
        }
    }
    if source == NONE {
        return Ground();
    }
    var nearest = RayHit(-down, FAR);
    for (var c = bodies[source].first_collider; c != NONE; c = colliders[c].next) {
        let collider = colliders[c];
        let rotation = multiply(states[source].rotation, collider.rotation);
        let offset = (origin - states[source].position) - rotate(states[source].rotation, collider.center);
        let hit = cast_ray(collider, rotate(conjugate(rotation), offset), rotate(conjugate(rotation), down), 1e9);
        if hit.travel < nearest.travel && !has(collider.flags, COLLIDER_TRIGGER) {
            nearest = RayHit(rotate(rotation, hit.normal), hit.travel);
        }
    }
    return Ground(nearest.normal, states[source].angular_velocity);
}
