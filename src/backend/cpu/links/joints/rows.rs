//! The coordinates and the rows of a joint that is more than a point constraint. Part of the twin of
//! `shaders/links/joints/prepare_joints.wgsl`, which explains the rows.

use std::f32::consts::{PI, TAU};

use glam::{Mat3, Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4};

use super::axes::{Vec6, radial_axes, split6, twist_swing, vec6};
use super::effective_mass::{Symmetric6, eliminate_axis};
use crate::backend::cpu::links::soft_constraint::{SoftRow, bias_rate, hard_limit_row, spring_row};
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::links::{
    LIMIT_RESTITUTION_THRESHOLD, MAX_JOINT_BIAS_SPEED, RIGID_DAMPING,
};
use crate::pipeline::flags::JointFlags;
use crate::pipeline::records::{
    Joint, JointAxis, JointConstraint, JointSim, LinkConstraint, Params,
};

/// A joint's coordinates at the start of a substep.
#[derive(Clone, Copy, Default)]
pub struct JointPose {
    position: Vec6,
    /// The position minus the springs' targets.
    spring_error: Vec6,
    /// The change in position over the last substep.
    last_delta: Vec6,
}

/// The state of one axis.
struct AxisState {
    position: f32,
    spring_error: f32,
    /// The current velocity (x), and the mean velocity over the last substep (y).
    velocities: Vec2,
}

/// Eliminates the locked axes from `k`, and stores it with the bias and damping of every row.
pub fn prepare_rows(
    joint: &Joint,
    link: &LinkConstraint,
    pose: &JointPose,
    mut k: Symmetric6,
    velocity: Vec6,
    constraint: &mut JointConstraint,
    params: &Params,
) {
    // Bodies with frozen axes can make K singular. An axis whose diagonal entry is below this
    // threshold, linear or angular, is skipped, as it would get a huge impulse.
    let min_k = [0, 3].map(|n| 1e-6 * k[n][n].max(k[n + 1][n + 1]).max(k[n + 2][n + 2]));

    constraint.rows = JointFlags::empty();
    for n in 0..6 {
        if joint.flags.contains(JointFlags::locked(n)) && k[n][n] > min_k[n / 3] {
            eliminate_axis(&mut k, n);
            constraint.rows |= JointFlags::locked(n);
        }
    }
    for n in 0..6 {
        let position = pose.position[n];
        let lock_bias =
            (bias_rate(link, params) * position).clamp(-MAX_JOINT_BIAS_SPEED, MAX_JOINT_BIAS_SPEED);
        (constraint.biases[n], constraint.dampings[n]) = (Vec4::X * lock_bias, Vec4::ZERO);
        if joint.flags.contains(JointFlags::active(n)) && k[n][n] > min_k[n / 3] {
            let state = AxisState {
                position,
                spring_error: pose.spring_error[n],
                velocities: vec2(velocity[n], pose.last_delta[n] / params.substep),
            };
            (constraint.biases[n], constraint.dampings[n]) =
                active_axis_rows(joint, n, link, &state, k[n][n], params);
            if joint.flags.contains(JointFlags::MOORING) {
                let row = mooring_row(constraint, n, k[n][n], params);
                (constraint.biases[n].w, constraint.dampings[n].w) = (row.x, row.y);
            }
            constraint.rows |= JointFlags::active(n);
        }
        [constraint.k_linear[n], constraint.k_angular[n]] =
            split6(k[n]).map(|half| half.extend(0.0));
    }
}

/// Measures the joint from its two frames. Stores its coordinates in `sim`, and the directions of
/// its axes in `constraint`.
pub fn update_pose(
    joint: &Joint,
    separation: Vec3,
    [frame_a, frame_b]: [Quat; 2],
    sim: &mut JointSim,
    constraint: &mut JointConstraint,
) -> JointPose {
    let frame_axes = Mat3::from_quat(frame_a);
    let offset = frame_axes.transpose_mul_vec3(separation);
    let (mut angles, rotation_axes) = twist_swing(frame_a.conjugate() * frame_b);
    let twist_limits = joint.axes[3].limits;
    let is_twist_limited = twist_limits.y - twist_limits.x < 1e9;
    if is_twist_limited {
        angles.x = unwrap_twist(angles.x, sim.angles.x, twist_limits);
    }
    let last_delta = vec6(offset - sim.offset, angles - sim.angles);
    (sim.offset, sim.angles) = (offset, angles);

    let [target_offset, target_angles] = split6(joint.axes.map(|axis| axis.spring_target.x));
    let (offset_error, mut angle_error) = (offset - target_offset, angles - target_angles);
    // With no limits in the way, a spring takes the shorter way round.
    if !is_twist_limited {
        angle_error.x = wrap_angle(angle_error.x);
    }

    // Three linear locks use the world's axes, in which a steady load does not turn.
    let linear_basis = match joint.flags & JointFlags::POINT_CONSTRAINT {
        _ if joint.radial_mask != Vec3::ZERO => radial_axes(offset, joint.radial_mask),
        JointFlags::POINT_CONSTRAINT => frame_axes.transpose(),
        _ => Mat3::IDENTITY,
    };
    let angular_basis = if joint.flags.contains(JointFlags::CONE_LIMIT) {
        radial_axes(angles, vec3(0.0, 1.0, 1.0))
    } else {
        Mat3::IDENTITY
    };
    let padded_columns = |axes: Mat3| [0, 1, 2].map(|n| axes.col(n).extend(0.0));
    constraint.linear_axes = padded_columns(frame_axes * linear_basis);
    constraint.angular_axes = padded_columns(frame_axes * rotation_axes * angular_basis);
    let in_bases = |linear, angular| {
        vec6(linear_basis.transpose_mul_vec3(linear), angular_basis.transpose_mul_vec3(angular))
    };
    JointPose {
        position: in_bases(offset, angles),
        spring_error: in_bases(offset_error, angle_error),
        last_delta,
    }
}

/// A measured twist is known only up to whole revolutions. Picks the value nearest to the previous
/// twist or, if that is far outside the limits, the value nearest to their middle.
fn unwrap_twist(angle: f32, previous: f32, limits: Vec2) -> f32 {
    let middle = 0.5 * (limits.x + limits.y);
    let continuous = previous + wrap_angle(angle - previous);
    if (continuous - middle).abs() < PI + 1.0 {
        continuous
    } else {
        middle + wrap_angle(angle - middle)
    }
}

/// Wraps an angle to [−π, π).
fn wrap_angle(angle: f32) -> f32 {
    angle - TAU * (angle / TAU + 0.5).floor()
}

/// The biases and the dampings of axis `n`'s rows: lower limit, upper limit, spring and motor.
fn active_axis_rows(
    joint: &Joint,
    n: usize,
    link: &LinkConstraint,
    state: &AxisState,
    k: f32,
    params: &Params,
) -> (Vec4, Vec4) {
    let axis = &joint.axes[n];
    let (lower_gap, upper_gap) = (state.position - axis.limits.x, axis.limits.y - state.position);
    let lower =
        limit_row(axis, lower_gap, state.velocities, axis.limit_restitution.x, k, link, params);
    let upper =
        limit_row(axis, upper_gap, -state.velocities, axis.limit_restitution.y, k, link, params);
    // An acceleration spring scales with the effective mass, estimated without mass splitting.
    let mass = if joint.flags.contains(JointFlags::acceleration_spring(n)) {
        link.split_factors.max_element() / k
    } else {
        1.0
    };
    let gains = axis.spring * mass;
    let spring = spring_row(gains, state.spring_error, axis.spring_target.y, k, params.substep);
    let motor_damping =
        if axis.motor_range.y > axis.motor_range.x { RIGID_DAMPING / k } else { 0.0 };
    (
        vec4(lower.x, -upper.x, spring.x, -axis.motor_speed),
        vec4(lower.y, upper.y, spring.y, motor_damping),
    )
}

/// The line's force along linear axis `n`, as a spring that is stretched just so far.
fn mooring_row(constraint: &JointConstraint, n: usize, k: f32, params: &Params) -> SoftRow {
    let stiffness = constraint.line_stiffness[n.min(1)];
    let stretch = -constraint.line_force.dot(constraint.linear_axes[n].truncate()) / stiffness;
    spring_row(vec2(stiffness, 0.0), stretch, 0.0, k, params.substep)
}

/// The row of a limit that is `gap` away. `gap_rates` holds the rate at which the gap grows now
/// (x), and its mean rate over the last substep (y).
fn limit_row(
    axis: &JointAxis,
    gap: f32,
    gap_rates: Vec2,
    restitution: f32,
    k: f32,
    link: &LinkConstraint,
    params: &Params,
) -> SoftRow {
    let is_soft = axis.limit_spring.x < FAR;
    if is_soft && gap < 0.0 {
        return spring_row(axis.limit_spring, gap, 0.0, k, params.substep);
    } else if is_soft || gap > 1e9 {
        return SoftRow::ZERO;
    }
    let row = hard_limit_row(gap, k, link, params);
    // The current rate includes this substep's forces, and bouncing with it would add energy.
    let impact_rate = gap_rates.x.max(gap_rates.y.min(0.9 * gap_rates.x));
    let bounces = restitution > 0.0 && -gap_rates.x > row.x.max(LIMIT_RESTITUTION_THRESHOLD);
    if bounces { vec2(row.x.min(restitution * impact_rate), RIGID_DAMPING / k) } else { row }
}
