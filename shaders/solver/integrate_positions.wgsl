// Moves each body through one substep.

#import solver/gyroscopic

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.body_count) || solver_bodies[i].flags == 0u {
        return;
    }
    let velocity = velocities[i];
    if free_velocities[i].overflowed != 0u {
        body_deltas[i].overflowed = 1u;
    }
    body_deltas[i].translation += velocity.linear * params.substep;
    if all(velocity.angular == vec3f()) {
        return;
    }
    body_deltas[i].angular_displacement += velocity.angular * params.substep;
    let tumbles = has(solver_bodies[i].flags, BODY_GYROSCOPIC);
    var spin = velocity.angular;
    if tumbles {
        spin = rotate(body_deltas[i].gyro_rotation, spin);
    }
    let rotation = normalize(multiply(quat_from_small_angles(spin * params.substep), body_deltas[i].rotation));
    body_deltas[i].rotation = rotation;
    if tumbles {
        spin = precess(spin, multiply(rotation, bodies[i].principal_axes), bodies[i].inverse_moments);
        body_deltas[i].gyro_rotation = swing_of(bodies[i], states[i].rotation, rotation);
        spin = rotate(conjugate(body_deltas[i].gyro_rotation), spin);
        free_velocities[i].angular += spin - velocity.angular;
        velocities[i].angular = spin;
    }
}
