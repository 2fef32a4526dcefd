use glam::{Vec3, Vec3A, Vec4, vec2};

use super::axes::*;
use crate::backend::cpu::links::soft_constraint::*;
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
    each_link(
        (&*joints, joint_sims, joint_constraints),
        link_constraints,
        world_impulses,
        |hitch, (joint, strain, rig)| {
            if hitch.constraint == NONE {
                return None;
            }
            let motion = motion_between(
                rig,
                &velocities[rig.body_a as usize],
                &velocities[rig.body_b as usize],
            );
            let acceleration = acceleration_of(hitch, dispatch);
            let total = match rig.rows {
                JointFlags::POINT_CONSTRAINT => {
                    [relax_pivot(strain, rig, motion[0], acceleration, params), Vec3A::ZERO]
                }
                _ => relax(joint, strain, rig, motion, acceleration, params),
            };
            if dispatch.iteration + 1 == params.iterations {
                let [force, torque] = total.map(|own| Vec3::from(own) / params.timestep);
                let kept = f32::from(dispatch.substep > 0);
                (strain.force, strain.torque) =
                    (kept * strain.force + force, kept * strain.torque + torque);
            }
            Some(push_of(rig, total))
        },
    );
}

fn relax_pivot(
    strain: &mut JointSim,
    rig: &mut JointConstraint,
    slide: Vec3A,
    (momentum, gain): (f32, f32),
    params: &Params,
) -> Vec3A {
    let (last, softness) = (of_locks(&strain.impulses), joint_softness(params));
    let start = last + momentum * (last - Vec3A::from(rig.pivot_before));
    let answer = symmetric(rig.pivot_diagonal, rig.pivot_off_diagonal)
        * (slide + Vec3A::from(rig.pivot_bias));
    let held = start + (answer - softness * start) * (gain / (1.0 + gain * softness));
    rig.pivot_before = last.into();
    [strain.impulses[0].x, strain.impulses[1].x, strain.impulses[2].x] = held.into();
    held
}

fn relax(
    joint: &Joint,
    strain: &mut JointSim,
    rig: &mut JointConstraint,
    motion: [Vec3A; 2],
    (momentum, gain): (f32, f32),
    params: &Params,
) -> [Vec3A; 2] {
    let softness = joint_softness(params);
    let mut rates = rates_along(rig, motion);
    let rows = rig.rows;
    let locked = (0..6).filter(|&n| rows.contains(JointFlags::locked(n)));

    let (mut held, mut answer) = ([0.0; 6], [0.0; 6]);
    for n in locked.clone() {
        let last = strain.impulses[n].x;
        held[n] = last + momentum * (last - rig.before[n].x);
        rig.before[n].x = last;
        add_scaled(&mut answer, column_of(rig, n), rates[n] + rig.biases[n].x);
    }
    let pull = std::array::from_fn(|n| answer[n] - softness * held[n]);
    add_scaled(&mut held, pull, 1.0 / (1.0 / gain + softness));
    add_scaled(&mut rates, answer, -1.0);

    for n in (0..6).filter(|&n| rows.contains(JointFlags::active(n))) {
        let (column, last) = (column_of(rig, n), strain.impulses[n]);
        let start = last + momentum * (last - rig.before[n]);
        let impulse =
            relax_axis(&joint.axes[n], rig, n, start, [rates[n], column[n] / gain], params.substep);
        (rig.before[n], strain.impulses[n]) = (last, impulse);
        add_scaled(&mut held, column, -(impulse - start).element_sum());
        add_scaled(&mut rates, column, (impulse - start).element_sum() / gain);
    }
    locked.for_each(|n| strain.impulses[n].x = held[n]);
    in_world(rig, strain.impulses.map(Vec4::element_sum))
}

fn add_scaled(sum: &mut Six, other: Six, scale: f32) {
    sum.iter_mut().zip(other).for_each(|(sum, own)| *sum += own * scale);
}

fn column_of(rig: &JointConstraint, n: usize) -> Six {
    six(rig.linear[n].truncate(), rig.angular[n].truncate())
}

fn relax_axis(
    axis: &JointAxis,
    rig: &JointConstraint,
    n: usize,
    start: Vec4,
    [mut rate, response]: [f32; 2],
    h: f32,
) -> Vec4 {
    let most = axis.max_spring_force * h;
    let ranges = [vec2(0.0, FAR), vec2(-FAR, 0.0), vec2(-most, most), axis.motor_range * h];
    let mut l = start;
    for k in (0..4).rev() {
        let row = vec2(rig.biases[n][k], rig.dampings[n][k]);
        l[k] = meet_row(row, l[k], rate, response).max(ranges[k].x).min(ranges[k].y);
        rate += response * (l[k] - start[k]);
    }
    l
}
