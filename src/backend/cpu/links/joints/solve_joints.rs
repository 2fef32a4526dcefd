//! One Jacobi iteration over the joints: the locked axes as one block, then the limits, spring and
//! motor of each active axis. The twin of `shaders/links/joints/solve_joints.wgsl`, which has the
//! equations.

use glam::{Vec3, Vec3A, Vec4, vec2};

use super::axes::{
    Vec6, axis_velocities, joint_world_impulse, point_impulse, relative_velocity, to_world_axes,
    vec6,
};
use crate::backend::cpu::links::parallel::{par_for_each_link, span_of};
use crate::backend::cpu::links::soft_constraint::{
    chebyshev_coefficients, joint_softness, solve_row,
};
use crate::backend::cpu::solver::effort::Subsets;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::JointFlags;
use crate::pipeline::math::symmetric;
use crate::pipeline::records::{
    DispatchParams, Joint, JointAxis, JointConstraint, JointSim, Params,
};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let Memory {
        joints,
        link_constraints,
        velocities,
        joint_sims,
        joint_constraints,
        world_impulses,
        ..
    } = memory;
    let items = (&*joints, joint_sims, joint_constraints);
    let subset = Subsets::of(&memory.hard_items, &memory.status[0], dispatch).links;
    let subset = subset.map(|links| span_of(links, 0..joints.len()));
    par_for_each_link(
        items,
        link_constraints,
        subset,
        world_impulses,
        |link, (joint, sim, constraint)| {
            if link.constraint == NONE || dispatch.iteration >= link.iterations {
                return None;
            }
            let a = &velocities[constraint.body_a as usize];
            let b = &velocities[constraint.body_b as usize];
            let velocity = relative_velocity(constraint, a, b);
            let chebyshev = chebyshev_coefficients(link, dispatch);
            let softness = joint_softness(link, params);
            let impulse = match constraint.rows {
                JointFlags::FAST_PATH => {
                    [solve_point(sim, constraint, velocity[0], chebyshev, softness), Vec3A::ZERO]
                }
                _ => solve_joint(joint, sim, constraint, velocity, chebyshev, softness, params),
            };
            // Each substep adds to the step's mean force and torque, which restart in the first.
            if dispatch.iteration + 1 == link.iterations {
                let [force, torque] = impulse.map(|part| Vec3::from(part) / params.timestep);
                let keep = f32::from(dispatch.substep > 0);
                sim.force = keep * sim.force + force;
                sim.torque = keep * sim.torque + torque;
            }
            Some(joint_world_impulse(constraint, impulse))
        },
    );
}

/// The fast path of `solve_joint`, for three linear locks and nothing else.
fn solve_point(
    sim: &mut JointSim,
    constraint: &mut JointConstraint,
    velocity: Vec3A,
    (momentum, gain): (f32, f32),
    softness: f32,
) -> Vec3A {
    let last = point_impulse(&sim.impulses);
    let start = last + momentum * (last - Vec3A::from(constraint.point_previous_impulse));
    let negated_mass =
        symmetric(constraint.point_mass_diagonal, constraint.point_mass_off_diagonal);
    let correction = negated_mass * (velocity + Vec3A::from(constraint.point_bias));
    let impulse = start + (correction - softness * start) * (gain / (1.0 + gain * softness));
    constraint.point_previous_impulse = last.into();
    [sim.impulses[0].x, sim.impulses[1].x, sim.impulses[2].x] = impulse.into();
    impulse
}

/// Updates the joint's accumulated impulses. Returns their linear and angular total in world axes.
fn solve_joint(
    joint: &Joint,
    sim: &mut JointSim,
    constraint: &mut JointConstraint,
    world_velocity: [Vec3A; 2],
    (momentum, gain): (f32, f32),
    softness: f32,
    params: &Params,
) -> [Vec3A; 2] {
    let mut velocity = axis_velocities(constraint, world_velocity);
    let rows = constraint.rows;
    let locked_axes = (0..6).filter(|&n| rows.contains(JointFlags::locked(n)));

    // On the locked axes, `correction` is −K⁻¹ (v + bias). On the others, it is the velocity that
    // applying that impulse takes away.
    let (mut lock_impulse, mut correction) = ([0.0; 6], [0.0; 6]);
    for n in locked_axes.clone() {
        let last = sim.impulses[n].x;
        lock_impulse[n] = last + momentum * (last - constraint.previous_impulses[n].x);
        constraint.previous_impulses[n].x = last;
        add_scaled6(&mut correction, k_column(constraint, n), velocity[n] + constraint.biases[n].x);
    }
    let soft_correction = std::array::from_fn(|n| correction[n] - softness * lock_impulse[n]);
    add_scaled6(&mut lock_impulse, soft_correction, 1.0 / (1.0 / gain + softness));
    add_scaled6(&mut velocity, correction, -1.0);

    // A change of impulse on an active axis changes the velocity along the others, and the impulse
    // that the locks need.
    for n in (0..6).filter(|&n| rows.contains(JointFlags::active(n))) {
        let (column, last) = (k_column(constraint, n), sim.impulses[n]);
        let start = last + momentum * (last - constraint.previous_impulses[n]);
        let (k, h) = (column[n] / gain, params.substep);
        let impulse = solve_axis(&joint.axes[n], constraint, n, start, velocity[n], k, h);
        (constraint.previous_impulses[n], sim.impulses[n]) = (last, impulse);
        let change = (impulse - start).element_sum();
        add_scaled6(&mut lock_impulse, column, -change);
        add_scaled6(&mut velocity, column, change / gain);
    }
    locked_axes.for_each(|n| sim.impulses[n].x = lock_impulse[n]);
    to_world_axes(constraint, sim.impulses.map(Vec4::element_sum))
}

fn add_scaled6(sum: &mut Vec6, term: Vec6, scale: f32) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += term * scale);
}

/// Column `n` of K, with the locked axes eliminated.
fn k_column(constraint: &JointConstraint, n: usize) -> Vec6 {
    vec6(constraint.k_linear[n].truncate(), constraint.k_angular[n].truncate())
}

/// Solves the four rows of active axis `n` by Gauss-Seidel, from the impulses `start`. The motor
/// comes first, and the limits come last so that they win.
fn solve_axis(
    axis: &JointAxis,
    constraint: &JointConstraint,
    n: usize,
    start: Vec4,
    mut velocity: f32,
    k: f32,
    h: f32,
) -> Vec4 {
    let max_spring_impulse = axis.max_spring_force * h;
    // The impulse ranges of the lower limit, the upper limit, the spring and the motor.
    let ranges = [
        vec2(0.0, FAR),
        vec2(-FAR, 0.0),
        vec2(-max_spring_impulse, max_spring_impulse),
        axis.motor_range * h,
    ];
    let mut impulse = start;
    for i in (0..4).rev() {
        let row = vec2(constraint.biases[n][i], constraint.dampings[n][i]);
        impulse[i] = solve_row(row, impulse[i], velocity, k).max(ranges[i].x).min(ranges[i].y);
        velocity += k * (impulse[i] - start[i]);
    }
    impulse
}
