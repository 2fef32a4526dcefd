// Ends a substep: advances each moving body's `BodyDelta` by its solved velocity, and applies
// gyroscopic torque. The body's state is not written until `finalize_bodies`.

#import solver/gyroscopic
#import solver/unfused_items

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = unfused_body(active_index(id));
    if is_idle(i, params.body_count) {
        return;
    }
    let flags = solver_bodies[i].flags;
    if flags != 0u && !has(flags, BODY_IN_SMALL_ISLAND) {
        integrate_position(i);
    }
}

fn integrate_position(i: u32) {
    let velocity = velocities[i];
    if (free_velocities[i].overflowed | velocity.overflowed) != 0u {
        body_deltas[i].overflowed = 1u;
    }
    body_deltas[i].translation += velocity.linear * params.substep;
    if all(velocity.angular == vec3f()) {
        return;
    }
    body_deltas[i].angular_displacement += velocity.angular * params.substep;

    if has(solver_bodies[i].flags, BODY_GYROSCOPIC) {
        advance_gyroscopic(i);
    } else {
        body_deltas[i].rotation =
            normalize(multiply(quat_from_small_angles(velocity.angular * params.substep), body_deltas[i].rotation));
    }
}

// A gyroscopic body's stored angular velocity differs from its true one, ω, by `gyro_rotation`.
// `follow_figure_axis` explains why.
fn advance_gyroscopic(i: u32) {
    let velocity = velocities[i];
    let figure = figure_of(bodies[i]);
    var gyro_rotation = body_deltas[i].gyro_rotation;
    let spin = advance_spin(
        Spin(body_deltas[i].rotation, rotate(gyro_rotation, velocity.angular)),
        rotate(gyro_rotation, angular_kick(i)),
        bodies[i],
        figure,
    );
    let axis = rotate(spin.rotation, figure.axis);
    let rate = dot(spin.omega, axis);
    // From 0 while the body tumbles, to 1 while it spins about its figure axis like a top.
    let top_weight = saturate(4.0 * rate * rate / max(dot(spin.omega, spin.omega), 1e-30) - 2.0);
    let push = velocity.linear - free_velocities[i].linear;
    let support = push * (top_weight / max(length(push), 1e-6));
    gyro_rotation = follow_figure_axis(gyro_rotation, rotate(states[i].rotation, figure.axis), axis, support);
    body_deltas[i].rotation = spin.rotation;
    body_deltas[i].gyro_rotation = gyro_rotation;

    // Both velocities change alike, as their difference must remain the constraints' effect.
    let stored = rotate(conjugate(gyro_rotation), spin.omega);
    free_velocities[i].angular += stored - velocity.angular;
    velocities[i].angular = stored;
}

// The change that constraints and the user's torques have made to the stored angular velocity in
// this substep.
fn angular_kick(i: u32) -> vec3f {
    var kick = velocities[i].angular - free_velocities[i].angular;
    if has_forces(i) {
        let torque = forces[i].torque + forces[i].step_torque
            + rotate(body_deltas[i].rotation, forces[i].relative_torque);
        let inverse_inertia =
            symmetric(solver_bodies[i].inverse_inertia_diagonal, solver_bodies[i].inverse_inertia_off_diagonal);
        kick += params.substep * (inverse_inertia * torque);
    }
    return kick;
}
