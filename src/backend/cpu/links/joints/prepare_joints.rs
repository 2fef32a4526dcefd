use std::f32::consts::{PI, TAU};

use glam::{BVec4A, Mat3, Mat3A, Quat, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles, vec2, vec3, vec4};

use super::axes::*;
use crate::backend::cpu::links::soft_constraint::*;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::links::{
    JOINT_RATE, MAX_JOINT_SPEED, MIN_LIMIT_BOUNCE, MIN_PIVOT_VOLUME, RIGID,
};
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::JointFlags;
use crate::pipeline::math::{masked, off_diagonal_of, rotate, symmetric};
use crate::pipeline::records::{
    DispatchParams, Joint, JointAxis, JointConstraint, JointSim, LinkConstraint, Params, SolverBody,
};

type Response = [Six; 6];

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let Memory {
        joints,
        link_constraints,
        solver_bodies,
        body_deltas,
        velocities,
        joint_sims,
        joint_constraints,
        world_impulses,
        ..
    } = memory;
    each_link(
        (&*joints, joint_sims, joint_constraints),
        link_constraints,
        world_impulses,
        |hitch, (joint, strain, rig)| {
            if hitch.constraint == NONE {
                return None;
            } else if strain.serial != joint.serial {
                *strain = JointSim { serial: joint.serial, ..JointSim::default() };
            }
            let (a, b) = (joint.body_a as usize, joint.body_b as usize);
            (rig.body_a, rig.body_b) = (joint.body_a, joint.body_b);
            rig.arm_b = rotate(body_deltas[b].rotation, joint.anchor_b);
            rig.arm_a = (body_deltas[b].start_center - body_deltas[a].start_center)
                + (body_deltas[b].translation - body_deltas[a].translation)
                + rig.arm_b;
            (rig.gyro_rotation_a, rig.gyro_rotation_b) =
                (body_deltas[a].gyro_rotation, body_deltas[b].gyro_rotation);
            let apart = rig.arm_a - rotate(body_deltas[a].rotation, joint.anchor_a);
            let frames = || {
                [body_deltas[a].rotation * joint.frame_a, body_deltas[b].rotation * joint.frame_b]
            };
            if joint.flags & JointFlags::AXES == JointFlags::POINT_CONSTRAINT
                && rig_pivot(rig, apart, [&solver_bodies[a], &solver_bodies[b]], hitch)
            {
                if dispatch.substep + 1 == params.substeps {
                    let [own, other] = frames();
                    (strain.offset, strain.angles) =
                        (rotate(own.conjugate(), apart), bend_of(own.conjugate() * other).0);
                }
                return Some(push_of(rig, [of_locks(&strain.impulses), Vec3A::ZERO]));
            }
            let [place, error, travel] = take_posture(joint, apart, frames(), strain, rig);
            let of_a = response_of(
                rig,
                rig.arm_a,
                rig.gyro_rotation_a,
                &solver_bodies[a],
                hitch.split_factors.x,
            );
            let of_b = response_of(
                rig,
                rig.arm_b,
                rig.gyro_rotation_b,
                &solver_bodies[b],
                hitch.split_factors.y,
            );
            let mut k = joined([0, 1, 2].map(|block| of_a[block] + of_b[block]));
            let least = [0, 3].map(|n| 1e-6 * k[n][n].max(k[n + 1][n + 1]).max(k[n + 2][n + 2]));

            rig.rows = JointFlags::empty();
            for n in 0..6 {
                if joint.flags.contains(JointFlags::locked(n)) && k[n][n] > least[n / 3] {
                    sweep(&mut k, n);
                    rig.rows |= JointFlags::locked(n);
                }
            }
            let rates = rates_along(rig, motion_between(rig, &velocities[a], &velocities[b]));
            for n in 0..6 {
                let bias = (JOINT_RATE * place[n]).clamp(-MAX_JOINT_SPEED, MAX_JOINT_SPEED);
                (rig.biases[n], rig.dampings[n]) = (Vec4::X * bias, Vec4::ZERO);
                if joint.flags.contains(JointFlags::active(n)) && k[n][n] > least[n / 3] {
                    let state = vec4(place[n], error[n], rates[n], travel[n] / params.substep);
                    (rig.biases[n], rig.dampings[n]) =
                        rows_of(joint, n, hitch, state, k[n][n], params);
                    rig.rows |= JointFlags::active(n);
                }
                let is_locked =
                    BVec4A::new(rig.rows.contains(JointFlags::locked(n)), false, false, false);
                strain.impulses[n] =
                    masked(is_locked | rig.dampings[n].cmpgt(Vec4::ZERO), strain.impulses[n]);
                [rig.linear[n], rig.angular[n]] = halves(k[n]).map(|half| half.extend(0.0));
            }
            Some(push_of(rig, in_world(rig, strain.impulses.map(Vec4::element_sum))))
        },
    );
}

fn rig_pivot(
    rig: &mut JointConstraint,
    apart: Vec3,
    [a, b]: [&SolverBody; 2],
    hitch: &LinkConstraint,
) -> bool {
    let response = |arm: Vec3, swing: Quat, body: &SolverBody, split: f32| {
        let back = Mat3A::from_quat(swing.conjugate());
        let arm = back * Vec3A::from(arm);
        let levers = Mat3A::from_cols(
            arm.cross(back.x_axis),
            arm.cross(back.y_axis),
            arm.cross(back.z_axis),
        );
        Mat3A::from_diagonal(body.inverse_mass * split)
            + levers.transpose()
                * (symmetric(body.inverse_inertia_diagonal, body.inverse_inertia_off_diagonal)
                    * levers)
                * split
    };
    let k = response(rig.arm_a, rig.gyro_rotation_a, a, hitch.split_factors.x)
        + response(rig.arm_b, rig.gyro_rotation_b, b, hitch.split_factors.y);
    let scale = 1.0 / k.diagonal().max_element().max(1e-30);
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = k * scale;
    let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
    let volume = x.dot(cofactors.x_axis);
    if volume < MIN_PIVOT_VOLUME {
        return false;
    }
    let inverse = cofactors * (-scale / volume);
    rig.pivot_diagonal = inverse.diagonal().into();
    rig.pivot_off_diagonal = off_diagonal_of(&inverse);
    let most = Vec3::splat(MAX_JOINT_SPEED);
    rig.pivot_bias = (JOINT_RATE * apart).clamp(-most, most);
    rig.rows = JointFlags::POINT_CONSTRAINT;
    true
}

/// Sets the rig's directions, and returns the joint's place, its springs' errors and its last travel.
fn take_posture(
    joint: &Joint,
    apart: Vec3,
    [frame, other]: [Quat; 2],
    strain: &mut JointSim,
    rig: &mut JointConstraint,
) -> [Six; 3] {
    let axes = Mat3::from_quat(frame);
    let offset = axes.transpose_mul_vec3(apart);
    let (mut angles, spins) = bend_of(frame.conjugate() * other);
    let twist = joint.axes[3].limits;
    let is_limited = twist.y - twist.x < 1e9;
    if is_limited {
        angles.x = unwound(angles.x, strain.angles.x, twist);
    }
    let travel = six(offset - strain.offset, angles - strain.angles);
    (strain.offset, strain.angles) = (offset, angles);

    let [offset_aim, angle_aim] = halves(joint.axes.map(|axis| axis.spring_target.x));
    let (offset_error, mut angle_error) = (offset - offset_aim, angles - angle_aim);
    if !is_limited {
        angle_error.x = within_half_turn(angle_error.x);
    }

    let slides = match joint.flags & JointFlags::POINT_CONSTRAINT {
        _ if joint.radial != Vec3::ZERO => radial_axes(offset, joint.radial),
        JointFlags::POINT_CONSTRAINT => axes.transpose(),
        _ => Mat3::IDENTITY,
    };
    let turns = if joint.flags.contains(JointFlags::CONE_LIMIT) {
        radial_axes(angles, vec3(0.0, 1.0, 1.0))
    } else {
        Mat3::IDENTITY
    };
    [rig.slides, rig.turns] =
        [axes * slides, axes * spins * turns].map(|own| [0, 1, 2].map(|k| own.col(k).extend(0.0)));
    let along =
        |linear, angular| six(slides.transpose_mul_vec3(linear), turns.transpose_mul_vec3(angular));
    [along(offset, angles), along(offset_error, angle_error), travel]
}

fn unwound(angle: f32, before: f32, limits: Vec2) -> f32 {
    let (middle, near) = (0.5 * (limits.x + limits.y), before + within_half_turn(angle - before));
    if (near - middle).abs() < PI + 1.0 { near } else { middle + within_half_turn(angle - middle) }
}

fn within_half_turn(angle: f32) -> f32 {
    angle - TAU * (angle / TAU + 0.5).floor()
}

/// The linear, mixed and angular blocks.
fn response_of(
    rig: &JointConstraint,
    arm: Vec3,
    swing: Quat,
    body: &SolverBody,
    split: f32,
) -> [Mat3; 3] {
    let (back, slides) = (Mat3::from_quat(swing.conjugate()), Mat3::from(matrix_of(&rig.slides)));
    let (levers, turns) =
        (back * levers_of(arm, &slides), back * Mat3::from(matrix_of(&rig.turns)));
    let inertia = split_inertia(body, split);
    let sliding = slides.transpose().mul_diagonal_scale(body.inverse_mass * split) * slides;
    let turned = inertia * turns;
    [
        sliding + levers.transpose() * (inertia * levers),
        levers.transpose() * turned,
        turns.transpose() * turned,
    ]
}

fn joined([linear, mixed, angular]: [Mat3; 3]) -> Response {
    std::array::from_fn(|n| match n {
        ..3 => six(linear.col(n), mixed.row(n)),
        _ => six(mixed.col(n - 3), angular.col(n - 3)),
    })
}

fn sweep(k: &mut Response, n: usize) {
    let (mut c, inverse) = (k[n], 1.0 / k[n][n]);
    c[n] = -1.0;
    k[n] = [0.0; 6];
    for (column, factor) in k.iter_mut().zip(c) {
        column[n] = 0.0;
        column.iter_mut().zip(c).for_each(|(entry, own)| *entry -= own * (factor * inverse));
    }
}

fn rows_of(
    joint: &Joint,
    n: usize,
    hitch: &LinkConstraint,
    state: Vec4,
    response: f32,
    params: &Params,
) -> (Vec4, Vec4) {
    let axis = &joint.axes[n];
    let lower = limit_row(
        axis,
        state.x - axis.limits.x,
        state.zw(),
        axis.limit_restitution.x,
        response,
        params,
    );
    let upper = limit_row(
        axis,
        axis.limits.y - state.x,
        -state.zw(),
        axis.limit_restitution.y,
        response,
        params,
    );
    let mass = if joint.flags.contains(JointFlags::acceleration_spring(n)) {
        hitch.split_factors.max_element() / response
    } else {
        1.0
    };
    let spring =
        spring_row(axis.spring * mass, state.y, axis.spring_target.y, response, params.substep);
    let motor = if axis.motor_range.y > axis.motor_range.x { RIGID / response } else { 0.0 };
    (vec4(lower.x, -upper.x, spring.x, -axis.motor_speed), vec4(lower.y, upper.y, spring.y, motor))
}

fn limit_row(
    axis: &JointAxis,
    gap: f32,
    rates: Vec2,
    bounce: f32,
    response: f32,
    params: &Params,
) -> Vec2 {
    if axis.limit_spring.x < FAR && gap < 0.0 {
        return spring_row(axis.limit_spring, gap, 0.0, response, params.substep);
    } else if axis.limit_spring.x < FAR || gap > 1e9 {
        return Vec2::ZERO;
    }
    let row = stop_row(gap, response, params);
    let rate = rates.x.max(rates.y.min(0.9 * rates.x));
    let bounces = bounce > 0.0 && -rates.x > row.x.max(MIN_LIMIT_BOUNCE);
    if bounces { vec2(row.x.min(bounce * rate), RIGID / response) } else { row }
}
