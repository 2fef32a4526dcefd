// Computes each joint's Jacobian, effective mass and biases, and warm starts it. This runs in every
// substep: if the anchors did not turn with the bodies, a chain would gain energy.
//
// Each of the six axes is locked, active or free. A locked axis has one rigid row. An active axis
// has four soft rows: a lower limit, an upper limit, a spring and a motor. In
// `JointConstraint.rows`, as in the joint's flags, bit n marks axis n as locked, and bit 6 + n
// marks it as active.

#import links/joints/axes
#import links/joints/effective_mass
#import links/soft_constraint

// A joint's Jacobian and coordinates at the start of a substep.
struct JointPose {
    jacobian: Jacobian,
    position: Vec6,
    // The position minus the springs' targets.
    spring_error: Vec6,
    // The change in position over the last substep.
    last_delta: Vec6,
}

// The state of one active axis.
struct AxisState {
    position: f32,
    spring_error: f32,
    // The current velocity (x), and the mean velocity over the last substep (y).
    velocities: vec2f,
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.joint_count) || link_constraints[i].constraint == NONE {
        return;
    }
    // A new joint must not inherit the state of an earlier one in its slot.
    if joint_sims[i].serial != joints[i].serial {
        joint_sims[i] = JointSim();
        joint_sims[i].serial = joints[i].serial;
    }
    let a = joints[i].body_a;
    let b = joints[i].body_b;
    joint_constraints[i].body_a = a;
    joint_constraints[i].body_b = b;
    if (joints[i].flags & JOINT_AXES) == JOINT_POINT_CONSTRAINT && try_prepare_point(i, vec2u(a, b)) {
        return;
    }
    let pose = update_pose(i);
    let j = pose.jacobian;
    let k_a = body_k(j, j.arm_a, j.gyro_rotation_a, solver_bodies[a], link_constraints[i].split_factors.x);
    let k_b = body_k(j, j.arm_b, j.gyro_rotation_b, solver_bodies[b], link_constraints[i].split_factors.y);
    var k = Symmetric6(k_a.linear + k_b.linear, k_a.mixed + k_b.mixed, k_a.angular + k_b.angular);
    // Bodies with frozen axes can make K singular. An axis whose diagonal entry is below this
    // threshold is skipped, as it would get a huge impulse.
    let min_k = Vec6(vec3f(1e-6 * max3(diagonal_of(k.linear))), vec3f(1e-6 * max3(diagonal_of(k.angular))));

    var rows = 0u;
    for (var n = 0u; n < 6u; n++) {
        let unit = unit6(n);
        if has(joints[i].flags, 1u << n) && dot6(column6(k, unit), unit) > dot6(min_k, unit) {
            k = eliminate_axis(k, unit);
            rows |= 1u << n;
        }
    }

    let velocity = axis_velocities(j, velocities[a], velocities[b]);
    var total_impulse = Vec6();
    for (var n = 0u; n < 6u; n++) {
        let unit = unit6(n);
        let column = column6(k, unit);
        let position = dot6(pose.position, unit);
        // Column 0 holds the biases and column 1 the dampings. A lock needs only its bias.
        let lock_bias = clamp(bias_rate(link_constraints[i]) * position, -MAX_JOINT_BIAS_SPEED, MAX_JOINT_BIAS_SPEED);
        var axis_rows = mat2x4f(vec4f(lock_bias, vec3f()), vec4f());
        if has(joints[i].flags, 64u << n) && dot6(column, unit) > dot6(min_k, unit) {
            let state = AxisState(
                position,
                dot6(pose.spring_error, unit),
                vec2f(dot6(velocity, unit), dot6(pose.last_delta, unit) / params.substep),
            );
            axis_rows = active_axis_rows(i, n, state, dot6(column, unit));
            if has(joints[i].flags, JOINT_MOORING) {
                let row = mooring_row(i, n, j.linear_axes * unit.linear, dot6(column, unit));
                axis_rows[0].w = row.x;
                axis_rows[1].w = row.y;
            }
            rows |= 64u << n;
        }
        // Warm start the rows that are on, and clear the impulses of the others.
        let is_locked = vec4(has(rows, 1u << n), false, false, false);
        let impulse = select(vec4f(), joint_sims[i].impulses[n], is_locked | (axis_rows[1] > vec4f()));
        joint_sims[i].impulses[n] = impulse;
        total_impulse = add_scaled6(total_impulse, unit, sum4(impulse));
        joint_constraints[i].k_linear[n] = vec4f(column.linear, 0.0);
        joint_constraints[i].k_angular[n] = vec4f(column.angular, 0.0);
        joint_constraints[i].biases[n] = axis_rows[0];
        joint_constraints[i].dampings[n] = axis_rows[1];
    }
    joint_constraints[i].linear_axes =
        array(vec4f(j.linear_axes[0], 0.0), vec4f(j.linear_axes[1], 0.0), vec4f(j.linear_axes[2], 0.0));
    joint_constraints[i].angular_axes =
        array(vec4f(j.angular_axes[0], 0.0), vec4f(j.angular_axes[1], 0.0), vec4f(j.angular_axes[2], 0.0));
    joint_constraints[i].arm_a = j.arm_a;
    joint_constraints[i].arm_b = j.arm_b;
    joint_constraints[i].gyro_rotation_a = j.gyro_rotation_a;
    joint_constraints[i].gyro_rotation_b = j.gyro_rotation_b;
    joint_constraints[i].rows = rows;
    world_impulses[link_constraints[i].constraint] = joint_world_impulse(j, total_impulse);
}

// The fast path for a point constraint, which takes a third of the time: it inverts a 3 × 3 K in
// world axes. Returns false, and writes nothing, if that K is nearly singular,
// as with frozen axes or a small body on a long arm.
fn try_prepare_point(i: u32, body_ids: vec2u) -> bool {
    let a = body_deltas[body_ids.x];
    let b = body_deltas[body_ids.y];
    let arm_b = rotate(b.rotation, joints[i].anchor_b);
    let arm_a = rotate(a.rotation, joints[i].anchor_a);
    let j = point_jacobian(arm_a, arm_b, a.gyro_rotation, b.gyro_rotation);
    let split_factors = link_constraints[i].split_factors;
    let k_a = body_k(j, arm_a, a.gyro_rotation, solver_bodies[body_ids.x], split_factors.x).linear;
    let k_b = body_k(j, arm_b, b.gyro_rotation, solver_bodies[body_ids.y], split_factors.y).linear;
    let k = k_a + k_b;
    // Scaling K makes the test of its determinant independent of the bodies' masses.
    let scale = 1.0 / max(max3(diagonal_of(k)), 1e-30);
    let m = k * scale;
    let cofactors = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    let det = dot(m[0], cofactors[0]);
    if det < MIN_POINT_DETERMINANT {
        return false;
    }
    let separation = (b.start_center - a.start_center) + (b.translation - a.translation) + arm_b - arm_a;
    let negated_mass = cofactors * (-scale / det);
    joint_constraints[i].point_mass_diagonal = diagonal_of(negated_mass);
    joint_constraints[i].point_mass_off_diagonal = off_diagonal_of(negated_mass);
    joint_constraints[i].point_bias =
        clamp(bias_rate(link_constraints[i]) * separation, vec3f(-MAX_JOINT_BIAS_SPEED), vec3f(MAX_JOINT_BIAS_SPEED));
    joint_constraints[i].arm_a = arm_a;
    joint_constraints[i].arm_b = arm_b;
    joint_constraints[i].gyro_rotation_a = a.gyro_rotation;
    joint_constraints[i].gyro_rotation_b = b.gyro_rotation;
    joint_constraints[i].rows = JOINT_FAST_PATH;
    world_impulses[link_constraints[i].constraint] = joint_world_impulse(j, Vec6(
        vec3f(joint_sims[i].impulses[0].x, joint_sims[i].impulses[1].x, joint_sims[i].impulses[2].x),
        vec3f(),
    ));
    // This path does not use the joint's coordinates. They are computed once in a step, for users.
    if dispatch.substep + 1u == params.substeps {
        let world_to_frame = conjugate(multiply(a.rotation, joints[i].frame_a));
        joint_sims[i].offset = rotate(world_to_frame, separation);
        joint_sims[i].angles =
            twist_swing(multiply(world_to_frame, multiply(b.rotation, joints[i].frame_b))).angles;
    }
    return true;
}

// Measures the joint from its bodies' current poses, and stores its coordinates in `joint_sims`.
fn update_pose(i: u32) -> JointPose {
    let a = body_deltas[joints[i].body_a];
    let b = body_deltas[joints[i].body_b];
    let arm_b = rotate(b.rotation, joints[i].anchor_b);
    let to_anchor_b = (b.start_center - a.start_center) + (b.translation - a.translation) + arm_b;
    let to_anchor_a = rotate(a.rotation, joints[i].anchor_a);
    // Where B may slide, it pushes on A at its own anchor. Where it may not, a gap must not lengthen
    // A's arm, or a chain that is pulled open would blow up. A mooring pulls on both anchors.
    let arm_a = select(to_anchor_b, to_anchor_a, (joints[i].flags & 7u) == 7u || has(joints[i].flags, JOINT_MOORING));
    let frame_a = multiply(a.rotation, joints[i].frame_a);
    let frame_axes = matrix_from_quat(frame_a);
    let separation = to_anchor_b - to_anchor_a;
    let rotation = twist_swing(multiply(conjugate(frame_a), multiply(b.rotation, joints[i].frame_b)));
    let previous = Vec6(joint_sims[i].offset, joint_sims[i].angles);
    let twist_limits = joints[i].axes[3].limits;
    let is_twist_limited = twist_limits.y - twist_limits.x < 1e9;
    let offset = separation * frame_axes;
    let twist = select(
        rotation.angles.x,
        unwrap_twist(rotation.angles.x, previous.angular.x, twist_limits),
        is_twist_limited,
    );
    let position = Vec6(offset, vec3f(twist, rotation.angles.yz));
    joint_sims[i].offset = position.linear;
    joint_sims[i].angles = position.angular;

    let flags = joints[i].flags;
    var error = position;
    for (var n = 0u; n < 6u; n++) {
        error = add_scaled6(error, unit6(n), -joints[i].axes[n].spring_target.x);
    }
    // With no limits in the way, a spring takes the shorter way round.
    error.angular.x = select(wrap_angle(error.angular.x), error.angular.x, is_twist_limited);

    // Choose the directions of the rows, in A's joint frame. Three linear locks use the world's
    // axes, in which a steady load such as gravity does not turn, so its warm start stays right.
    var linear_basis = transpose(frame_axes);
    if (flags & 7u) != 7u {
        linear_basis = matrix_from_quat(vec4f(0.0, 0.0, 0.0, 1.0));
    }
    if any(joints[i].radial_mask > vec3f()) {
        linear_basis = radial_axes(position.linear, joints[i].radial_mask);
    }
    var angular_basis = matrix_from_quat(vec4f(0.0, 0.0, 0.0, 1.0));
    if has(flags, JOINT_CONE_LIMIT) {
        angular_basis = radial_axes(position.angular, vec3f(0.0, 1.0, 1.0));
    }
    let linear_axes = frame_axes * linear_basis;
    let angular_axes = frame_axes * rotation.axes * angular_basis;
    return JointPose(
        Jacobian(linear_axes, angular_axes, arm_a, arm_b, a.gyro_rotation, b.gyro_rotation),
        Vec6(position.linear * linear_basis, position.angular * angular_basis),
        Vec6(error.linear * linear_basis, error.angular * angular_basis),
        add_scaled6(position, previous, -1.0),
    );
}

// A measured twist is known only up to whole revolutions. Picks the value nearest to the previous
// twist or, if that is far outside the limits, the value nearest to their middle.
fn unwrap_twist(angle: f32, previous: f32, limits: vec2f) -> f32 {
    let middle = 0.5 * (limits.x + limits.y);
    let continuous = previous + wrap_angle(angle - previous);
    return select(middle + wrap_angle(angle - middle), continuous, abs(continuous - middle) < PI + 1.0);
}

// Wraps an angle to [−π, π).
fn wrap_angle(angle: f32) -> f32 {
    return angle - 2.0 * PI * floor(angle / (2.0 * PI) + 0.5);
}

// The biases (column 0) and dampings (column 1) of the four rows of joint i's axis n.
fn active_axis_rows(i: u32, n: u32, state: AxisState, k: f32) -> mat2x4f {
    let axis = joints[i].axes[n];
    let link = link_constraints[i];
    let gaps = vec2f(state.position - axis.limits.x, axis.limits.y - state.position);
    let lower = limit_row(axis, gaps.x, state.velocities, axis.limit_restitution.x, k, link);
    let upper = limit_row(axis, gaps.y, -state.velocities, axis.limit_restitution.y, k, link);
    // An acceleration spring scales with the effective mass, estimated without mass splitting.
    let mass = max(link.split_factors.x, link.split_factors.y) / k;
    let gains = axis.spring * select(1.0, mass, has(joints[i].flags, JOINT_ACCELERATION_SPRING << n));
    let spring = spring_row(gains, state.spring_error, axis.spring_target.y, k);
    let motor_damping = select(0.0, RIGID_DAMPING / k, axis.motor_range.y > axis.motor_range.x);
    return mat2x4f(
        vec4f(lower.x, -upper.x, spring.x, -axis.motor_speed),
        vec4f(lower.y, upper.y, spring.y, motor_damping),
    );
}

// The line's force along axis n, as a spring that is stretched just so far. Axis 0 is the chord.
// The spring takes the motor's row, whose range keeps it from pushing.
fn mooring_row(i: u32, n: u32, direction: vec3f, k: f32) -> SoftRow {
    let stiffness = select(joint_constraints[i].line_stiffness.y, joint_constraints[i].line_stiffness.x, n == 0u);
    return spring_row(vec2f(stiffness, 0.0), -dot(joint_constraints[i].line_force, direction) / stiffness, 0.0, k);
}

// The row of a limit that is `gap` away. `gap_rates` holds the rate at which the gap grows now (x),
// and its mean rate over the last substep (y).
fn limit_row(
    axis: JointAxis,
    gap: f32,
    gap_rates: vec2f,
    restitution: f32,
    k: f32,
    link: LinkConstraint,
) -> SoftRow {
    if axis.limit_spring.x < FAR {
        // A soft limit is a spring that acts only past the limit.
        return select(SoftRow(), spring_row(axis.limit_spring, min(gap, 0.0), 0.0, k), gap < 0.0);
    } else if gap > 1e9 {
        // The axis has no limit.
        return SoftRow();
    }
    let row = hard_limit_row(gap, k, link);
    // The current rate includes this substep's forces, and bouncing with it would add energy. So
    // the bounce uses the last substep's rate, kept between 90% and 100% of the current one.
    let impact_rate = max(gap_rates.x, min(gap_rates.y, 0.9 * gap_rates.x));
    let bounces = restitution > 0.0 && -gap_rates.x > max(row.x, LIMIT_RESTITUTION_THRESHOLD);
    return select(row, SoftRow(min(row.x, restitution * impact_rate), RIGID_DAMPING / k), bounces);
}
