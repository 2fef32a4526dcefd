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
    if (free_velocities[i].overflowed | velocity.overflowed) != 0u {
        body_deltas[i].overflowed = 1u;
    }
    body_deltas[i].translation += velocity.linear * params.substep;
    if all(velocity.angular == vec3f()) {
        return;
    }
    body_deltas[i].angular_displacement += velocity.angular * params.substep;

    // A gyroscopic body's stored angular velocity differs from its true one, ω, by `gyro_rotation`.
    // `follow_figure_axis` explains why.
    let is_gyroscopic = has(solver_bodies[i].flags, BODY_GYROSCOPIC);
    var omega = velocity.angular;
    if is_gyroscopic {
        omega = rotate(body_deltas[i].gyro_rotation, omega);
    }
    let rotation =
        normalize(multiply(quat_from_small_angles(omega * params.substep), body_deltas[i].rotation));
    body_deltas[i].rotation = rotation;
    if is_gyroscopic {
        let body = bodies[i];
        // A kick acts between two substeps, half way through the precession, as in Boris's method.
        // Without that a gyroscope would drop by h ω / 2 for each radian that it precesses.
        let half_kick = 0.5 * rotate(body_deltas[i].gyro_rotation, angular_kick(i));
        omega = precess(omega + half_kick, multiply(rotation, body.principal_axes), body.inverse_moments)
            - half_kick;
        let axis = rotate(rotation, figure_axis(body));
        let push = velocity.linear - free_velocities[i].linear;
        // From 0 while the body tumbles, to 1 while it spins about its figure axis.
        let spin = saturate(4.0 * dot(omega, axis) * dot(omega, axis) / max(dot(omega, omega), 1e-30) - 2.0);
        body_deltas[i].gyro_rotation = follow_figure_axis(
            body_deltas[i].gyro_rotation,
            rotate(states[i].rotation, figure_axis(body)),
            axis,
            push * (spin / max(length(push), 1e-6)),
        );
        omega = rotate(conjugate(body_deltas[i].gyro_rotation), omega);
        // Both velocities change alike, as their difference must remain the constraints' effect.
        free_velocities[i].angular += omega - velocity.angular;
        velocities[i].angular = omega;
    }
}

// The change that constraints and the user's torques have made to the stored angular velocity in
// this substep.
fn angular_kick(i: u32) -> vec3f {
    var kick = velocities[i].angular - free_velocities[i].angular;
    if has(params.features, FEATURE_FORCES) {
        let torque = forces[i].torque + forces[i].step_torque
            + rotate(body_deltas[i].rotation, forces[i].relative_torque);
        let inverse_inertia =
            symmetric(solver_bodies[i].inverse_inertia_diagonal, solver_bodies[i].inverse_inertia_off_diagonal);
        kick += params.substep * (inverse_inertia * torque);
    }
    return kick;
}
