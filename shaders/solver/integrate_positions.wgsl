// Moves each body through one substep.

#import solver/gyroscopic

var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read> mobilities: array<Mobility>;
var<storage, read_write> unhindered: array<Velocity>;
var<storage, read_write> velocities: array<Velocity>;
var<storage, read_write> progress: array<Progress>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.body_count) || mobilities[i].flags == 0u {
        return;
    }
    let velocity = velocities[i];
    if unhindered[i].has_run_away != 0u {
        progress[i].has_run_away = 1u;
    }
    progress[i].translation += velocity.linear * params.substep;
    if all(velocity.angular == vec3f()) {
        return;
    }
    progress[i].turn += velocity.angular * params.substep;
    let tumbles = has(mobilities[i].flags, TUMBLES);
    var spin = velocity.angular;
    if tumbles {
        spin = rotate(progress[i].swing, spin);
    }
    let rotation = normalize(multiply(turn_by(spin * params.substep), progress[i].rotation));
    progress[i].rotation = rotation;
    if tumbles {
        spin = precess(spin, multiply(rotation, bodies[i].principal_axes), bodies[i].inverse_moments);
        progress[i].swing = swing_of(bodies[i], states[i].rotation, rotation);
        spin = rotate(conjugate(progress[i].swing), spin);
        unhindered[i].angular += spin - velocity.angular;
        velocities[i].angular = spin;
    }
}
