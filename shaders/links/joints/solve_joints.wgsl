// One Jacobi iteration over the joints, alongside the contacts' iteration.
//
// A joint solves its locked axes as one block. It then solves the limits, spring and motor of each
// active axis in turn, as if the locks held. `effective_mass.wgsl` explains the matrix that allows
// this.

#import links/joints/axes
#import links/soft_constraint

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = iteration_link(item_index(id), 0u, params.joint_count);
    if i == NONE || link_constraints[i].constraint == NONE {
        return;
    }
    if joint_constraints[i].rows == JOINT_FAST_PATH {
        let j = point_jacobian(
            joint_constraints[i].arm_a,
            joint_constraints[i].arm_b,
            joint_constraints[i].gyro_rotation_a,
            joint_constraints[i].gyro_rotation_b,
        );
        store_impulse(i, j, Vec6(solve_point(i, j), vec3f()));
    } else {
        let j = load_jacobian(i);
        store_impulse(i, j, solve_joint(i, j));
    }
}

// The fast path of `solve_joint`, for three linear locks and nothing else.
fn solve_point(i: u32, j: Jacobian) -> vec3f {
    let chebyshev = chebyshev_coefficients(link_constraints[i]);
    let softness = joint_softness(link_constraints[i]);
    let velocity = axis_velocities(
        j,
        velocities[joint_constraints[i].body_a],
        velocities[joint_constraints[i].body_b],
    ).linear;
    let last = vec3f(joint_sims[i].impulses[0].x, joint_sims[i].impulses[1].x, joint_sims[i].impulses[2].x);
    let start = last + chebyshev.x * (last - joint_constraints[i].point_previous_impulse);
    let negated_mass =
        symmetric(joint_constraints[i].point_mass_diagonal, joint_constraints[i].point_mass_off_diagonal);
    let correction = negated_mass * (velocity + joint_constraints[i].point_bias);
    let impulse = start + (correction - softness * start) / (1.0 / chebyshev.y + softness);
    joint_constraints[i].point_previous_impulse = last;
    joint_sims[i].impulses[0].x = impulse.x;
    joint_sims[i].impulses[1].x = impulse.y;
    joint_sims[i].impulses[2].x = impulse.z;
    return impulse;
}

// Updates the joint's accumulated impulses, and returns their total along each axis.
fn solve_joint(i: u32, j: Jacobian) -> Vec6 {
    // Bit n marks axis n as locked, and bit 6 + n marks it as active.
    let rows = joint_constraints[i].rows;
    let chebyshev = chebyshev_coefficients(link_constraints[i]);
    let softness = joint_softness(link_constraints[i]);
    var velocity =
        axis_velocities(j, velocities[joint_constraints[i].body_a], velocities[joint_constraints[i].body_b]);

    // The locks, with Chebyshev's μ and α and the softness σ:
    //
    //     y = λ + μ (λ − λ_previous)
    //     λ′ = y − (K⁻¹ (v + bias) + σ y) / (1 / α + σ)
    //
    // On the locked axes, `correction` is −K⁻¹ (v + bias). On the others, it is the velocity that
    // applying that impulse takes away.
    var lock_mask = Vec6();
    var lock_impulse = Vec6();
    var correction = Vec6();
    for (var n = 0u; n < 6u; n++) {
        if has(rows, 1u << n) {
            let unit = unit6(n);
            let last = joint_sims[i].impulses[n].x;
            lock_mask = add_scaled6(lock_mask, unit, 1.0);
            lock_impulse = add_scaled6(
                lock_impulse,
                unit,
                last + chebyshev.x * (last - joint_constraints[i].previous_impulses[n].x),
            );
            joint_constraints[i].previous_impulses[n].x = last;
            let biased_velocity = dot6(velocity, unit) + joint_constraints[i].biases[n].x;
            correction = add_scaled6(correction, k_column(i, n), biased_velocity);
        }
    }
    lock_impulse = add_scaled6(
        lock_impulse,
        add_scaled6(correction, lock_impulse, -softness),
        1.0 / (1.0 / chebyshev.y + softness),
    );
    velocity = add_scaled6(velocity, correction, -1.0);

    // The active axes. A change of impulse on one changes the velocity along the others, and the
    // impulse that the locks need.
    var active_impulse = Vec6();
    for (var n = 0u; rows >> (6u + n) != 0u; n++) {
        if has(rows, 64u << n) {
            let unit = unit6(n);
            let column = k_column(i, n);
            let last = joint_sims[i].impulses[n];
            let start = last + chebyshev.x * (last - joint_constraints[i].previous_impulses[n]);
            let impulse = solve_axis(i, n, start, dot6(velocity, unit), dot6(column, unit) / chebyshev.y);
            joint_constraints[i].previous_impulses[n] = last;
            joint_sims[i].impulses[n] = impulse;
            active_impulse = add_scaled6(active_impulse, unit, sum4(impulse));
            lock_impulse = add_scaled6(lock_impulse, column, -sum4(impulse - start));
            velocity = add_scaled6(velocity, column, sum4(impulse - start) / chebyshev.y);
        }
    }
    for (var n = 0u; n < 6u; n++) {
        if has(rows, 1u << n) {
            joint_sims[i].impulses[n].x = dot6(lock_impulse, unit6(n));
        }
    }
    return add_scaled6(active_impulse, multiply6(lock_impulse, lock_mask), 1.0);
}

// Writes the joint's impulse for the gather. The last iteration of each substep also adds it to the
// step's mean force and torque, which restart in the first substep.
fn store_impulse(i: u32, j: Jacobian, impulse: Vec6) {
    world_impulses[link_constraints[i].constraint] = joint_world_impulse(j, impulse);
    if dispatch.iteration + 1u == link_constraints[i].iterations {
        let keep = f32(dispatch.substep > 0u);
        joint_sims[i].force = keep * joint_sims[i].force + j.linear_axes * impulse.linear / params.timestep;
        joint_sims[i].torque =
            keep * joint_sims[i].torque + j.angular_axes * impulse.angular / params.timestep;
    }
}

fn load_jacobian(i: u32) -> Jacobian {
    return Jacobian(
        mat3x3f(
            joint_constraints[i].linear_axes[0].xyz,
            joint_constraints[i].linear_axes[1].xyz,
            joint_constraints[i].linear_axes[2].xyz,
        ),
        mat3x3f(
            joint_constraints[i].angular_axes[0].xyz,
            joint_constraints[i].angular_axes[1].xyz,
            joint_constraints[i].angular_axes[2].xyz,
        ),
        joint_constraints[i].arm_a,
        joint_constraints[i].arm_b,
        joint_constraints[i].gyro_rotation_a,
        joint_constraints[i].gyro_rotation_b,
    );
}

// Column n of joint i's K, with the locked axes eliminated.
fn k_column(i: u32, n: u32) -> Vec6 {
    return Vec6(joint_constraints[i].k_linear[n].xyz, joint_constraints[i].k_angular[n].xyz);
}

// Solves the four rows of an active axis by Gauss-Seidel, from the impulses `start`: the motor (w),
// the spring (z), and the upper (y) and lower (x) limit. The limits come last so that they win.
fn solve_axis(i: u32, n: u32, start: vec4f, velocity: f32, k: f32) -> vec4f {
    let bias = joint_constraints[i].biases[n];
    let damping = joint_constraints[i].dampings[n];
    let motor_range = joints[i].axes[n].motor_range * params.substep;
    let max_spring_impulse = joints[i].axes[n].max_spring_force * params.substep;
    var impulse = start;
    let motor = solve_row(SoftRow(bias.w, damping.w), impulse.w, velocity, k);
    impulse.w = clamp(motor, motor_range.x, motor_range.y);
    let spring = solve_row(SoftRow(bias.z, damping.z), impulse.z, velocity + k * sum4(impulse - start), k);
    impulse.z = clamp(spring, -max_spring_impulse, max_spring_impulse);
    let upper = solve_row(SoftRow(bias.y, damping.y), impulse.y, velocity + k * sum4(impulse - start), k);
    impulse.y = min(upper, 0.0);
    let lower = solve_row(SoftRow(bias.x, damping.x), impulse.x, velocity + k * sum4(impulse - start), k);
    impulse.x = max(lower, 0.0);
    return impulse;
}
