// Makes each joint ready for a substep. Its anchors turn with the bodies, or a chain would gain energy.
//
// K is swept on the locked axes (Goodnight 1979). With l for those and f for the others, it then holds
//     −K_ll⁻¹   for the locks,
//     K_ll⁻¹ K_lf   for how they answer an impulse along another axis, and
//     K_ff − K_fl K_ll⁻¹ K_lf   for how that axis moves while they hold.

#import links/joints/axes
#import links/soft_constraint

// A symmetric 6 × 6 matrix.
struct Response {
    linear: mat3x3f,
    // A column for each angular axis.
    mixed: mat3x3f,
    angular: mat3x3f,
}

// A joint as it stands.
struct Posture {
    jacobian: Jacobian,
    place: Six,
    // From where its springs aim.
    error: Six,
    // In the last substep.
    travel: Six,
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.joint_count) || link_constraints[i].constraint == NONE {
        return;
    }
    if joint_sims[i].serial != joints[i].serial {
        joint_sims[i] = JointSim();
        joint_sims[i].serial = joints[i].serial;
    }
    let a = joints[i].body_a;
    let b = joints[i].body_b;
    joint_constraints[i].body_a = a;
    joint_constraints[i].body_b = b;
    if (joints[i].flags & JOINT_AXES) == JOINT_POINT_CONSTRAINT && rig_pivot(i, vec2u(a, b)) {
        return;
    }
    let posture = posture_of(i);
    let j = posture.jacobian;
    let of_a = response_of(j, j.arm_a, j.swing_a, solver_bodies[a], link_constraints[i].split_factors.x);
    let of_b = response_of(j, j.arm_b, j.swing_b, solver_bodies[b], link_constraints[i].split_factors.y);
    var k = Response(of_a.linear + of_b.linear, of_a.mixed + of_b.mixed, of_a.angular + of_b.angular);
    // A row that frozen axes leave next to no freedom would answer with a huge impulse.
    let least = Six(vec3f(1e-6 * max3(diagonal_of(k.linear))), vec3f(1e-6 * max3(diagonal_of(k.angular))));

    var rows = 0u;
    for (var n = 0u; n < 6u; n++) {
        let unit = unit_six(n);
        if has(joints[i].flags, 1u << n) && dot_six(column_of(k, unit), unit) > dot_six(least, unit) {
            k = swept(k, unit);
            rows |= 1u << n;
        }
    }
    let rates = rates_along(j, velocities[a], velocities[b]);
    var total = Six();
    for (var n = 0u; n < 6u; n++) {
        let unit = unit_six(n);
        let column = column_of(k, unit);
        let place = dot_six(posture.place, unit);
        var own = mat2x4f(vec4f(clamp(JOINT_RATE * place, -MAX_JOINT_SPEED, MAX_JOINT_SPEED), vec3f()), vec4f());
        if has(joints[i].flags, 64u << n) && dot_six(column, unit) > dot_six(least, unit) {
            own = rows_of(i, n, vec4f(place, dot_six(posture.error, unit), dot_six(rates, unit), dot_six(posture.travel, unit) / params.substep), dot_six(column, unit));
            rows |= 64u << n;
        }
        let is_locked = vec4(has(rows, 1u << n), false, false, false);
        let impulse = select(vec4f(), joint_sims[i].impulses[n], is_locked | (own[1] > vec4f()));
        joint_sims[i].impulses[n] = impulse;
        total = plus_six(total, unit, sum4(impulse));
        joint_constraints[i].linear[n] = vec4f(column.linear, 0.0);
        joint_constraints[i].angular[n] = vec4f(column.angular, 0.0);
        joint_constraints[i].biases[n] = own[0];
        joint_constraints[i].dampings[n] = own[1];
    }
    joint_constraints[i].slides = array(vec4f(j.slides[0], 0.0), vec4f(j.slides[1], 0.0), vec4f(j.slides[2], 0.0));
    joint_constraints[i].turns = array(vec4f(j.turns[0], 0.0), vec4f(j.turns[1], 0.0), vec4f(j.turns[2], 0.0));
    joint_constraints[i].arm_a = j.arm_a;
    joint_constraints[i].arm_b = j.arm_b;
    joint_constraints[i].gyro_rotation_a = j.swing_a;
    joint_constraints[i].gyro_rotation_b = j.swing_b;
    joint_constraints[i].rows = rows;
    world_impulses[link_constraints[i].constraint] = push_along(j, total);
}

// The same in a third of the time, with a 3 × 3 K in world axes. It gives up if frozen axes make that singular.
fn rig_pivot(i: u32, ends: vec2u) -> bool {
    let a = body_deltas[ends.x];
    let b = body_deltas[ends.y];
    let arm_b = rotate(b.rotation, joints[i].anchor_b);
    let arm_a = (b.start_center - a.start_center) + (b.translation - a.translation) + arm_b;
    let j = pivot_jacobian(arm_a, arm_b, a.gyro_rotation, b.gyro_rotation);
    let k = response_of(j, arm_a, a.gyro_rotation, solver_bodies[ends.x], link_constraints[i].split_factors.x).linear
        + response_of(j, arm_b, b.gyro_rotation, solver_bodies[ends.y], link_constraints[i].split_factors.y).linear;
    let scale = 1.0 / max(max3(diagonal_of(k)), 1e-30);
    let m = k * scale;
    let cofactors = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    let volume = dot(m[0], cofactors[0]);
    if volume < MIN_PIVOT_VOLUME {
        return false;
    }
    let apart = arm_a - rotate(a.rotation, joints[i].anchor_a);
    let inverse = cofactors * (-scale / volume);
    joint_constraints[i].pivot_diagonal = diagonal_of(inverse);
    joint_constraints[i].pivot_off_diagonal = off_diagonal_of(inverse);
    joint_constraints[i].pivot_bias = clamp(JOINT_RATE * apart, vec3f(-MAX_JOINT_SPEED), vec3f(MAX_JOINT_SPEED));
    joint_constraints[i].arm_a = arm_a;
    joint_constraints[i].arm_b = arm_b;
    joint_constraints[i].gyro_rotation_a = a.gyro_rotation;
    joint_constraints[i].gyro_rotation_b = b.gyro_rotation;
    joint_constraints[i].rows = JOINT_POINT_CONSTRAINT;
    world_impulses[link_constraints[i].constraint] = push_along(j, Six(vec3f(joint_sims[i].impulses[0].x, joint_sims[i].impulses[1].x, joint_sims[i].impulses[2].x), vec3f()));
    // Only users read these.
    if dispatch.substep + 1u == params.substeps {
        let back = conjugate(multiply(a.rotation, joints[i].frame_a));
        joint_sims[i].offset = rotate(back, apart);
        joint_sims[i].angles = bend_of(multiply(back, multiply(b.rotation, joints[i].frame_b))).angles;
    }
    return true;
}

fn posture_of(i: u32) -> Posture {
    let a = body_deltas[joints[i].body_a];
    let b = body_deltas[joints[i].body_b];
    let arm_b = rotate(b.rotation, joints[i].anchor_b);
    let arm_a = (b.start_center - a.start_center) + (b.translation - a.translation) + arm_b;
    let frame = multiply(a.rotation, joints[i].frame_a);
    let axes = matrix_from_quat(frame);
    let apart = arm_a - rotate(a.rotation, joints[i].anchor_a);
    let bend = bend_of(multiply(conjugate(frame), multiply(b.rotation, joints[i].frame_b)));
    let before = Six(joint_sims[i].offset, joint_sims[i].angles);
    let twist = joints[i].axes[3].limits;
    let is_limited = twist.y - twist.x < 1e9;
    let place = Six(apart * axes, vec3f(select(bend.angles.x, unwound(bend.angles.x, before.angular.x, twist), is_limited), bend.angles.yz));
    joint_sims[i].offset = place.linear;
    joint_sims[i].angles = place.angular;

    let flags = joints[i].flags;
    var error = place;
    for (var n = 0u; n < 6u; n++) {
        error = plus_six(error, unit_six(n), -joints[i].axes[n].spring_target.x);
    }
    // With no limits in the way, a spring takes the shorter way round.
    error.angular.x = select(within_half_turn(error.angular.x), error.angular.x, is_limited);

    // Three locks keep the world's axes, in which a steady load does not turn.
    var slides = transpose(axes);
    if (flags & 7u) != 7u {
        slides = matrix_from_quat(vec4f(0.0, 0.0, 0.0, 1.0));
    }
    if any(joints[i].radial > vec3f()) {
        slides = radial_axes(place.linear, joints[i].radial);
    }
    var turns = matrix_from_quat(vec4f(0.0, 0.0, 0.0, 1.0));
    if has(flags, JOINT_CONE_LIMIT) {
        turns = radial_axes(place.angular, vec3f(0.0, 1.0, 1.0));
    }
    return Posture(
        Jacobian(axes * slides, axes * bend.axes * turns, arm_a, arm_b, a.gyro_rotation, b.gyro_rotation),
        Six(place.linear * slides, place.angular * turns),
        Six(error.linear * slides, error.angular * turns),
        plus_six(place, before, -1.0),
    );
}

// A twist has no end. It is taken to be near the last one, unless that puts it far from its limits.
fn unwound(angle: f32, before: f32, limits: vec2f) -> f32 {
    let middle = 0.5 * (limits.x + limits.y);
    let near = before + within_half_turn(angle - before);
    return select(middle + within_half_turn(angle - middle), near, abs(near - middle) < PI + 1.0);
}

fn within_half_turn(angle: f32) -> f32 {
    return angle - 2.0 * PI * floor(angle / (2.0 * PI) + 0.5);
}

fn response_of(j: Jacobian, arm: vec3f, swing: vec4f, body: SolverBody, split: f32) -> Response {
    let back = matrix_from_quat(conjugate(swing));
    let levers = back * levers_of(arm, j.slides);
    let turns = back * j.turns;
    let inertia = split_inertia(body, split);
    let sliding = scale_columns(transpose(j.slides), body.inverse_mass * split) * j.slides;
    return Response(sliding + transpose(levers) * (inertia * levers), transpose(levers) * (inertia * turns), transpose(turns) * (inertia * turns));
}

fn column_of(k: Response, unit: Six) -> Six {
    return Six(k.linear * unit.linear + k.mixed * unit.angular, unit.linear * k.mixed + k.angular * unit.angular);
}

// With c for the pivot's column, but −1 at the pivot: K without that row and column, less c cᵀ / the pivot.
fn swept(k: Response, unit: Six) -> Response {
    let column = column_of(k, unit);
    let kept = Six(1.0 - unit.linear, 1.0 - unit.angular);
    let c = plus_six(times_six(column, kept), unit, -1.0);
    let d = plus_six(Six(), c, 1.0 / dot_six(column, unit));
    return Response(
        masked(k.linear, kept.linear, kept.linear) - outer(c.linear, d.linear),
        masked(k.mixed, kept.linear, kept.angular) - outer(c.linear, d.angular),
        masked(k.angular, kept.angular, kept.angular) - outer(c.angular, d.angular),
    );
}

fn masked(m: mat3x3f, rows: vec3f, columns: vec3f) -> mat3x3f {
    return scale_columns(mat3x3f(m[0] * rows, m[1] * rows, m[2] * rows), columns);
}

// The biases and the dampings of an axis's rows. `state` is its place, its spring's error, its rate, and its last rate.
fn rows_of(i: u32, n: u32, state: vec4f, response: f32) -> mat2x4f {
    let axis = joints[i].axes[n];
    let lower = limit_row(axis, state.x - axis.limits.x, state.zw, axis.limit_restitution.x, response);
    let upper = limit_row(axis, axis.limits.y - state.x, -state.zw, axis.limit_restitution.y, response);
    let mass = max(link_constraints[i].split_factors.x, link_constraints[i].split_factors.y) / response;
    let spring = spring_row(axis.spring * select(1.0, mass, has(joints[i].flags, JOINT_ACCELERATION_SPRING << n)), state.y, axis.spring_target.y, response);
    let motor = select(0.0, RIGID / response, axis.motor_range.y > axis.motor_range.x);
    return mat2x4f(vec4f(lower.x, -upper.x, spring.x, -axis.motor_speed), vec4f(lower.y, upper.y, spring.y, motor));
}

fn limit_row(axis: JointAxis, gap: f32, rates: vec2f, bounce: f32, response: f32) -> vec2f {
    if axis.limit_spring.x < FAR {
        return select(vec2f(), spring_row(axis.limit_spring, min(gap, 0.0), 0.0, response), gap < 0.0);
    } else if gap > 1e9 {
        return vec2f();
    }
    let row = stop_row(gap, response);
    // This substep's forces are left out of the bounce, or it would gain energy.
    let rate = max(rates.x, min(rates.y, 0.9 * rates.x));
    let bounces = bounce > 0.0 && -rates.x > max(row.x, MIN_LIMIT_BOUNCE);
    return select(row, vec2f(min(row.x, bounce * rate), RIGID / response), bounces);
}
