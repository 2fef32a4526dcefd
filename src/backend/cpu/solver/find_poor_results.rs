//! Looks for lasting overlaps, open joints and energy from nowhere, and leaves them in the status.
//!
//! The CPU twin of `shaders/solver/find_poor_results.wgsl`, which explains the tests.

use crate::backend::cpu::common::tasks::Items;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::warnings::{
    ENERGY_GAIN, MAX_DRIVE_SPEED, MAX_JOINT_GAP_FRACTION, SUSPECT_SPEED,
};
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::{BodyFlags, ContactFlags};
use crate::pipeline::math::joint_gap::{joint_gap, shorter_length};
use crate::pipeline::records::{DispatchParams, Joint, JointSim, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let mut status = memory.status[0];
    let dynamic_one = |first: u32, second: u32| {
        if memory.bodies[first as usize].flags.contains(BodyFlags::DYNAMIC) {
            first
        } else {
            second
        }
    };
    let sunk = memory.contact_constraints[..status.contact_count as usize]
        .iter()
        .filter(|contact| contact.flags.contains(ContactFlags::SUNK))
        .map(|contact| dynamic_one(contact.body_a, contact.body_b));
    (status.sunk_body, status.sunk_steps) =
        watch(status.sunk_body, status.sunk_steps, sunk, params);
    let torn = solved_joints(memory)
        .filter(|(joint, sim)| {
            joint_gap(joint, sim) > MAX_JOINT_GAP_FRACTION * shorter_length(joint, &memory.bodies)
        })
        .map(|(joint, _)| dynamic_one(joint.body_b, joint.body_a));
    (status.torn_body, status.torn_steps) =
        watch(status.torn_body, status.torn_steps, torn, params);
    status.flung_body = flung_body(memory, params).map_or(0, |body| body as u32 + 1);
    // `finalize_bodies` sets this.
    status.lost_body = 0;
    memory.status[0] = status;
}

fn solved_joints(memory: &Memory) -> impl Iterator<Item = (&Joint, &JointSim)> {
    let joints = memory.joints.iter().zip(&memory.joint_sims).zip(&memory.link_constraints);
    joints.filter(|(_, link)| link.constraint != NONE).map(|(joint, _)| joint)
}

/// The watched body and the steps for which it has offended, after a step with these `offenders`.
fn watch(
    body: u32,
    steps: u32,
    offenders: impl Iterator<Item = u32>,
    params: &Params,
) -> (u32, u32) {
    match offenders
        .map(|offender| offender + 1)
        .max_by_key(|&offender| (offender == body, offender))
    {
        Some(offender) if offender == body => (body, steps.min(params.lasting_steps) + 1),
        Some(offender) => (offender, 1),
        None => (0, 0),
    }
}

/// The body that has gained the most energy in this step, if nothing could have given it that.
fn flung_body(memory: &Memory, params: &Params) -> Option<usize> {
    let bodies = Items::bodies(&memory.active, memory.bodies.len());
    let energy = bodies.clone().map(|i| flung_energy(i, memory, params)).fold(0.0, f32::max);
    if energy == 0.0 {
        return None;
    }
    let flung = bodies.filter(|&i| flung_energy(i, memory, params) >= 0.999 * energy).max()?;

    let drive_work = solved_joints(memory).map(|(joint, sim)| {
        // A soft limit is a spring too.
        let is_powered = joint.axes.iter().any(|axis| {
            axis.spring.x > 0.0
                || axis.limit_spring.x < FAR
                || axis.motor_range.y > axis.motor_range.x
                || axis.spring_target.y != 0.0
        });
        let load = sim.force.length() + sim.torque.length();
        if is_powered { load * params.timestep * MAX_DRIVE_SPEED } else { 0.0 }
    });
    let (mut source_energy, mut source_speed) = (drive_work.fold(0.0, f32::max), 0.0_f32);
    for (i, (body, state)) in memory.bodies.iter().zip(&memory.states).enumerate() {
        // No point of the body was faster than this when the step began.
        let speed = state.velocity.length() + state.angular_velocity.length() * body.radius;
        if !body.flags.contains(BodyFlags::DYNAMIC) {
            source_speed = source_speed.max(speed);
            continue;
        }
        let power = memory.forces.get(i).map_or(0.0, |applied| {
            let force =
                (applied.force + applied.step_force).length() + applied.relative_force.length();
            let torque =
                (applied.torque + applied.step_torque).length() + applied.relative_torque.length();
            force * memory.velocities[i].linear.length()
                + torque * memory.velocities[i].angular.length()
        });
        source_energy =
            source_energy.max(0.5 * body.mass * speed * speed + power * params.timestep);
    }
    let is_unexplained = energy > ENERGY_GAIN * source_energy
        && memory.velocities[flung].linear.length() > ENERGY_GAIN * source_speed;
    is_unexplained.then_some(flung)
}

/// The kinetic energy of a dry, constrained body whose speed has more than doubled in this step, by
/// more than gravity explains. Zero for any other body.
fn flung_energy(i: usize, memory: &Memory, params: &Params) -> f32 {
    let (body, speed) = (&memory.solver_bodies[i], memory.velocities[i].linear.length());
    if speed < SUSPECT_SPEED || body.share_sum == 0 || body.flags.contains(BodyFlags::WET) {
        return 0.0;
    }
    let fall_speed = params.gravity.length() * body.gravity_scale.abs() * params.timestep;
    let is_flung = speed > 2.0 * (memory.states[i].velocity.length() + fall_speed);
    if is_flung { 0.5 * body.mass * speed * speed } else { 0.0 }
}
