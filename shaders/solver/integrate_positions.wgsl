// Ends a substep: advances each moving body's `BodyDelta` by its solved velocity, and applies
// gyroscopic torque. The body's state is not written until `finalize_bodies`.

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

    // A gyroscopic body's stored angular velocity differs from its true one, ω, by `gyro_rotation`.
    // `figure_axis_rotation` explains why.
    let is_gyroscopic = has(solver_bodies[i].flags, BODY_GYROSCOPIC);
    var omega = velocity.angular;
    if is_gyroscopic {
        omega = rotate(body_deltas[i].gyro_rotation, omega);
    }
    let rotation =
        normalize(multiply(quat_from_small_angles(omega * params.substep), body_deltas[i].rotation));
    body_deltas[i].rotation = rotation;
    if is_gyroscopic {
        omega = precess(omega, multiply(rotation, bodies[i].principal_axes), bodies[i].inverse_moments);
        body_deltas[i].gyro_rotation = figure_axis_rotation(bodies[i], states[i].rotation, rotation);
        omega = rotate(conjugate(body_deltas[i].gyro_rotation), omega);
        // Both velocities change alike, as their difference must remain the constraints' effect.
        free_velocities[i].angular += omega - velocity.angular;
        velocities[i].angular = omega;
    }
}
