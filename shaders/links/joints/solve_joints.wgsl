// One Jacobi sweep over the joints, beside the contacts'. The locks are solved as one block, and the limits,
// springs and motors in turn, each as if the locks held.

#import links/joints/axes
#import links/soft_constraint

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.joint_count) || link_constraints[i].constraint == NONE {
        return;
    }
    if joint_constraints[i].rows == JOINT_POINT_CONSTRAINT {
        let j = pivot_jacobian(joint_constraints[i].arm_a, joint_constraints[i].arm_b, joint_constraints[i].gyro_rotation_a, joint_constraints[i].gyro_rotation_b);
        deliver(i, j, Six(relax_pivot(i, j), vec3f()));
    } else {
        let j = jacobian_of(i);
        deliver(i, j, relax(i, j));
    }
}

// As `relax`, for three linear locks alone.
fn relax_pivot(i: u32, j: Jacobian) -> vec3f {
    let acceleration = acceleration_of(link_constraints[i]);
    let rates = rates_along(j, velocities[joint_constraints[i].body_a], velocities[joint_constraints[i].body_b]).linear;
    let last = vec3f(joint_sims[i].impulses[0].x, joint_sims[i].impulses[1].x, joint_sims[i].impulses[2].x);
    let start = last + acceleration.x * (last - joint_constraints[i].pivot_before);
    let answer = symmetric(joint_constraints[i].pivot_diagonal, joint_constraints[i].pivot_off_diagonal) * (rates + joint_constraints[i].pivot_bias);
    let held = start + (answer - joint_softness() * start) / (1.0 / acceleration.y + joint_softness());
    joint_constraints[i].pivot_before = last;
    joint_sims[i].impulses[0].x = held.x;
    joint_sims[i].impulses[1].x = held.y;
    joint_sims[i].impulses[2].x = held.z;
    return held;
}

fn relax(i: u32, j: Jacobian) -> Six {
    let rows = joint_constraints[i].rows;
    let acceleration = acceleration_of(link_constraints[i]);
    var rates = rates_along(j, velocities[joint_constraints[i].body_a], velocities[joint_constraints[i].body_b]);

    var locked = Six();
    var held = Six();
    var answer = Six();
    for (var n = 0u; n < 6u; n++) {
        if has(rows, 1u << n) {
            let unit = unit_six(n);
            let last = joint_sims[i].impulses[n].x;
            locked = plus_six(locked, unit, 1.0);
            held = plus_six(held, unit, last + acceleration.x * (last - joint_constraints[i].before[n].x));
            joint_constraints[i].before[n].x = last;
            answer = plus_six(answer, column_of(i, n), dot_six(rates, unit) + joint_constraints[i].biases[n].x);
        }
    }
    // λ = y − (K⁻¹ (Ċ + b C) + σ y) / (1/α + σ)
    held = plus_six(held, plus_six(answer, held, -joint_softness()), 1.0 / (1.0 / acceleration.y + joint_softness()));
    rates = plus_six(rates, answer, -1.0);

    var total = Six();
    for (var n = 0u; rows >> (6u + n) != 0u; n++) {
        if has(rows, 64u << n) {
            let unit = unit_six(n);
            let column = column_of(i, n);
            let last = joint_sims[i].impulses[n];
            let start = last + acceleration.x * (last - joint_constraints[i].before[n]);
            let impulse = relax_axis(i, n, start, dot_six(rates, unit), dot_six(column, unit) / acceleration.y);
            joint_constraints[i].before[n] = last;
            joint_sims[i].impulses[n] = impulse;
            total = plus_six(total, unit, sum4(impulse));
            held = plus_six(held, column, -sum4(impulse - start));
            rates = plus_six(rates, column, sum4(impulse - start) / acceleration.y);
        }
    }
    for (var n = 0u; n < 6u; n++) {
        if has(rows, 1u << n) {
            joint_sims[i].impulses[n].x = dot_six(held, unit_six(n));
        }
    }
    return plus_six(total, times_six(held, locked), 1.0);
}

fn deliver(i: u32, j: Jacobian, total: Six) {
    world_impulses[link_constraints[i].constraint] = push_along(j, total);
    if dispatch.iteration + 1u == params.iterations {
        let kept = f32(dispatch.substep > 0u);
        joint_sims[i].force = kept * joint_sims[i].force + j.slides * total.linear / params.timestep;
        joint_sims[i].torque = kept * joint_sims[i].torque + j.turns * total.angular / params.timestep;
    }
}

fn jacobian_of(i: u32) -> Jacobian {
    let slides = mat3x3f(joint_constraints[i].slides[0].xyz, joint_constraints[i].slides[1].xyz, joint_constraints[i].slides[2].xyz);
    let turns = mat3x3f(joint_constraints[i].turns[0].xyz, joint_constraints[i].turns[1].xyz, joint_constraints[i].turns[2].xyz);
    return Jacobian(slides, turns, joint_constraints[i].arm_a, joint_constraints[i].arm_b, joint_constraints[i].gyro_rotation_a, joint_constraints[i].gyro_rotation_b);
}

fn column_of(i: u32, n: u32) -> Six {
    return Six(joint_constraints[i].linear[n].xyz, joint_constraints[i].angular[n].xyz);
}

// The motor first and the limits last, so that they have the last word.
fn relax_axis(i: u32, n: u32, start: vec4f, start_rate: f32, response: f32) -> vec4f {
    let bias = joint_constraints[i].biases[n];
    let damping = joint_constraints[i].dampings[n];
    let range = joints[i].axes[n].motor_range * params.substep;
    let most = joints[i].axes[n].max_spring_force * params.substep;
    var l = start;
    l.w = clamp(meet_row(vec2f(bias.w, damping.w), l.w, start_rate, response), range.x, range.y);
    l.z = clamp(meet_row(vec2f(bias.z, damping.z), l.z, start_rate + response * sum4(l - start), response), -most, most);
    l.y = min(meet_row(vec2f(bias.y, damping.y), l.y, start_rate + response * sum4(l - start), response), 0.0);
    l.x = max(meet_row(vec2f(bias.x, damping.x), l.x, start_rate + response * sum4(l - start), response), 0.0);
    return l;
}
