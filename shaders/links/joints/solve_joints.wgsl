// One Jacobi sweep over the joints, beside the contacts'. The locks are solved as one block, and the limits,
// springs and motors in turn, each as if the locks held.

#import links/joints/axes
#import links/soft_constraint

var<storage, read> joints: array<Joint>;
var<storage, read> hitches: array<Hitch>;
var<storage, read> velocities: array<Velocity>;
var<storage, read_write> rigs: array<Rig>;
var<storage, read_write> strains: array<Strain>;
var<storage, read_write> pushes: array<Push>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.joint_count) || hitches[i].constraint == NONE {
        return;
    }
    if rigs[i].rows == PIVOT {
        let j = pivot_jacobian(rigs[i].arm_a, rigs[i].arm_b, rigs[i].swing_a, rigs[i].swing_b);
        deliver(i, j, Six(relax_pivot(i, j), vec3f()));
    } else {
        let j = jacobian_of(i);
        deliver(i, j, relax(i, j));
    }
}

// As `relax`, for three linear locks alone.
fn relax_pivot(i: u32, j: Jacobian) -> vec3f {
    let acceleration = acceleration_of(hitches[i]);
    let rates = rates_along(j, velocities[rigs[i].body_a], velocities[rigs[i].body_b]).linear;
    let last = vec3f(strains[i].impulses[0].x, strains[i].impulses[1].x, strains[i].impulses[2].x);
    let start = last + acceleration.x * (last - rigs[i].pivot_before);
    let answer = symmetric(rigs[i].pivot_diagonal, rigs[i].pivot_off_diagonal) * (rates + rigs[i].pivot_bias);
    let held = start + (answer - joint_softness() * start) / (1.0 / acceleration.y + joint_softness());
    rigs[i].pivot_before = last;
    strains[i].impulses[0].x = held.x;
    strains[i].impulses[1].x = held.y;
    strains[i].impulses[2].x = held.z;
    return held;
}

fn relax(i: u32, j: Jacobian) -> Six {
    let rows = rigs[i].rows;
    let acceleration = acceleration_of(hitches[i]);
    var rates = rates_along(j, velocities[rigs[i].body_a], velocities[rigs[i].body_b]);

    var locked = Six();
    var held = Six();
    var answer = Six();
    for (var n = 0u; n < 6u; n++) {
        if has(rows, 1u << n) {
            let unit = unit_six(n);
            let last = strains[i].impulses[n].x;
            locked = plus_six(locked, unit, 1.0);
            held = plus_six(held, unit, last + acceleration.x * (last - rigs[i].before[n].x));
            rigs[i].before[n].x = last;
            answer = plus_six(answer, column_of(i, n), dot_six(rates, unit) + rigs[i].biases[n].x);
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
            let last = strains[i].impulses[n];
            let start = last + acceleration.x * (last - rigs[i].before[n]);
            let impulse = relax_axis(i, n, start, dot_six(rates, unit), dot_six(column, unit) / acceleration.y);
            rigs[i].before[n] = last;
            strains[i].impulses[n] = impulse;
            total = plus_six(total, unit, sum4(impulse));
            held = plus_six(held, column, -sum4(impulse - start));
            rates = plus_six(rates, column, sum4(impulse - start) / acceleration.y);
        }
    }
    for (var n = 0u; n < 6u; n++) {
        if has(rows, 1u << n) {
            strains[i].impulses[n].x = dot_six(held, unit_six(n));
        }
    }
    return plus_six(total, times_six(held, locked), 1.0);
}

fn deliver(i: u32, j: Jacobian, total: Six) {
    pushes[hitches[i].constraint] = push_along(j, total);
    if call.round + 1u == params.sweeps {
        let kept = f32(call.substep > 0u);
        strains[i].force = kept * strains[i].force + j.slides * total.linear / params.timestep;
        strains[i].torque = kept * strains[i].torque + j.turns * total.angular / params.timestep;
    }
}

fn jacobian_of(i: u32) -> Jacobian {
    let slides = mat3x3f(rigs[i].slides[0].xyz, rigs[i].slides[1].xyz, rigs[i].slides[2].xyz);
    let turns = mat3x3f(rigs[i].turns[0].xyz, rigs[i].turns[1].xyz, rigs[i].turns[2].xyz);
    return Jacobian(slides, turns, rigs[i].arm_a, rigs[i].arm_b, rigs[i].swing_a, rigs[i].swing_b);
}

fn column_of(i: u32, n: u32) -> Six {
    return Six(rigs[i].linear[n].xyz, rigs[i].angular[n].xyz);
}

// The motor first and the limits last, so that they have the last word.
fn relax_axis(i: u32, n: u32, start: vec4f, start_rate: f32, response: f32) -> vec4f {
    let bias = rigs[i].biases[n];
    let damping = rigs[i].dampings[n];
    let range = joints[i].axes[n].motor_range * params.substep;
    let most = joints[i].axes[n].most_spring_force * params.substep;
    var l = start;
    l.w = clamp(meet_row(vec2f(bias.w, damping.w), l.w, start_rate, response), range.x, range.y);
    l.z = clamp(meet_row(vec2f(bias.z, damping.z), l.z, start_rate + response * sum4(l - start), response), -most, most);
    l.y = min(meet_row(vec2f(bias.y, damping.y), l.y, start_rate + response * sum4(l - start), response), 0.0);
    l.x = max(meet_row(vec2f(bias.x, damping.x), l.x, start_rate + response * sum4(l - start), response), 0.0);
    return l;
}
