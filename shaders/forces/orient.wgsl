// Stands bodies on the attractor that pulls them most, by adding a turn to the step's progress.

#import common/math

var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read> colliders: array<Collider>;
var<storage, read> attractors: array<Attractor>;
var<storage, read_write> mobilities: array<Mobility>;
var<storage, read_write> progress: array<Progress>;
var<storage, read_write> velocities: array<Velocity>;

struct Ground {
    normal: vec3f,
    spin: vec3f,
}

struct Hit {
    normal: vec3f,
    // FAR for a miss, and from inside.
    travel: f32,
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.body_count) || (mobilities[i].flags & (DYNAMIC | ORIENTS)) != (DYNAMIC | ORIENTS) {
        return;
    }
    let ground = surface_below(i);
    let normal = ground.normal;
    if all(normal == vec3f()) {
        return;
    }
    // The shortest turn keeps the heading. From upside down, it goes over the body's own X.
    let rotation = progress[i].rotation;
    let up = rotate(rotation, UP);
    var whole = vec4f(rotate(rotation, vec3f(1.0, 0.0, 0.0)), 0.0);
    if dot(up, normal) > -0.9999 {
        whole = normalize(vec4f(cross(up, normal), 1.0 + dot(up, normal)));
    }
    let turn = normalize(mix(whole, vec4f(0.0, 0.0, 0.0, 1.0), exp(-ORIENT_RATE * params.timestep)));
    progress[i].rotation = normalize(multiply(turn, rotation));
    progress[i].turn += 2.0 * turn.xyz;
    velocities[i].angular = ground.spin + normal * dot(velocities[i].angular - ground.spin, normal);
    mobilities[i].flags |= select(0u, NEVER_SLEEPS, length(whole.xyz) > UPRIGHT);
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
    var nearest = Hit(-down, FAR);
    for (var c = bodies[source].first_collider; c != NONE; c = colliders[c].next) {
        let collider = colliders[c];
        let rotation = multiply(states[source].rotation, collider.rotation);
        let offset = (origin - states[source].position) - rotate(states[source].rotation, collider.center);
        let hit = cast_ray(collider, rotate(conjugate(rotation), offset), rotate(conjugate(rotation), down));
        if hit.travel < nearest.travel && !has(collider.flags, TRIGGER) {
            nearest = Hit(rotate(rotation, hit.normal), hit.travel);
        }
    }
    return Ground(nearest.normal, states[source].angular_velocity);
}

// In the collider's frame.
fn cast_ray(collider: Collider, start: vec3f, d: vec3f) -> Hit {
    if collider.radius == 0.0 {
        let pace = 1.0 / max(abs(d), vec3f(1e-9));
        let middle = -start * sides_of(d);
        let entry = (middle - collider.half) * pace;
        let hits = max3(entry) >= 0.0 && max3(entry) <= min3((middle + collider.half) * pace);
        return Hit(-largest_axis(entry) * sides_of(d), select(FAR, max3(entry), hits));
    }
    let origin = start - UP * sphere_met(start, d, collider.half.y, collider.radius);
    let miss = origin - d * dot(origin, d);
    let chord_squared = collider.radius * collider.radius - dot(miss, miss);
    let half_chord = sqrt(max(chord_squared, 0.0));
    let travel = -dot(origin, d) - half_chord;
    return Hit(normalize(miss - d * half_chord), select(FAR, travel, chord_squared > 0.0 && travel >= 0.0));
}
