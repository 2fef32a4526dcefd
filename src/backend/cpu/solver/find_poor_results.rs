//! Looks for lasting overlaps, open joints and energy from nowhere, and leaves them in `warnings`.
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
use crate::pipeline::records::{
    DispatchParams, Joint, JointSim, Params, StepWarnings, WorldStatus,
};

/// What one step has shown of one world.
#[derive(Clone, Copy, Default)]
struct Findings {
    /// This and the next are the greatest `rank` of any offender.
    sunk: (bool, u32),
    torn: (bool, u32),
    flung_body: Option<usize>,
    flung_energy: f32,
    source_energy: f32,
    source_speed: f32,
}

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let mut findings = vec![Findings::default(); memory.worlds.len()];
    find_offenders(&mut findings, memory);
    find_flung_bodies(&mut findings, memory, params);
    for (world, seen) in findings.into_iter().enumerate() {
        let status = memory.world_statuses[world];
        let (sunk_body, sunk_steps) = watch(seen.sunk, status.sunk_steps, params);
        let (torn_body, torn_steps) = watch(seen.torn, status.torn_steps, params);
        memory.world_statuses[world] = WorldStatus {
            sunk_body,
            sunk_steps,
            torn_body,
            torn_steps,
            any_attractor_moved: status.any_attractor_moves,
            ..WorldStatus::default()
        };
        let is_unexplained = |&body: &usize| {
            seen.flung_energy > ENERGY_GAIN * seen.source_energy
                && memory.velocities[body].linear.length() > ENERGY_GAIN * seen.source_speed
        };
        memory.warnings[world] = StepWarnings {
            sunk_body: sunk_body * u32::from(sunk_steps == params.lasting_steps),
            torn_body: torn_body * u32::from(torn_steps == params.lasting_steps),
            flung_body: seen.flung_body.filter(is_unexplained).map_or(0, |body| body as u32 + 1),
            // `finalize_bodies` sets this.
            lost_body: 0,
        };
    }
}

fn find_offenders(findings: &mut [Findings], memory: &Memory) {
    let dynamic_one = |first: u32, second: u32| {
        if memory.bodies[first as usize].flags.contains(BodyFlags::DYNAMIC) {
            first
        } else {
            second
        }
    };
    let sunk = memory.contact_constraints[..memory.status[0].contact_count as usize]
        .iter()
        .filter(|contact| contact.flags.contains(ContactFlags::SUNK))
        .map(|contact| dynamic_one(contact.body_a, contact.body_b));
    for body in sunk {
        let world = memory.worlds().index_of(body);
        let rank = rank(body, memory.world_statuses[world].sunk_body);
        findings[world].sunk = findings[world].sunk.max(rank);
    }
    let torn = solved_joints(memory)
        .filter(|(joint, sim)| {
            joint_gap(joint, sim) > MAX_JOINT_GAP_FRACTION * shorter_length(joint, &memory.bodies)
        })
        .map(|(joint, _)| dynamic_one(joint.body_b, joint.body_a));
    for body in torn {
        let world = memory.worlds().index_of(body);
        let rank = rank(body, memory.world_statuses[world].torn_body);
        findings[world].torn = findings[world].torn.max(rank);
    }
}

/// Whether this offender is the watched one, which goes first, and its index plus one.
fn rank(body: u32, watched: u32) -> (bool, u32) {
    (body + 1 == watched, body + 1)
}

fn solved_joints(memory: &Memory) -> impl Iterator<Item = (&Joint, &JointSim)> {
    let joints = memory.joints.iter().zip(&memory.joint_sims).zip(&memory.link_constraints);
    joints.filter(|(_, link)| link.constraint != NONE).map(|(joint, _)| joint)
}

/// The watched body and the steps for which it has offended, after a step with this first offender.
fn watch((is_watched, body): (bool, u32), steps: u32, params: &Params) -> (u32, u32) {
    (body, if is_watched { steps.min(params.lasting_steps) + 1 } else { u32::from(body != 0) })
}

/// Finds the body that has gained the most energy in each world, and bounds what could have given it that.
fn find_flung_bodies(findings: &mut [Findings], memory: &Memory, params: &Params) {
    let world_of = |body: usize| memory.worlds().index_of(body as u32);
    let bodies = Items::bodies(&memory.active, memory.bodies.len());
    let energies = bodies.map(|i| (i, flung_energy(i, memory, params)));
    let flung = Vec::from_iter(energies.filter(|&(_, energy)| energy > 0.0));
    if flung.is_empty() {
        return;
    }
    for &(i, energy) in &flung {
        let seen = &mut findings[world_of(i)];
        seen.flung_energy = seen.flung_energy.max(energy);
    }
    for (i, energy) in flung {
        let seen = &mut findings[world_of(i)];
        if energy >= 0.999 * seen.flung_energy {
            seen.flung_body = Some(i);
        }
    }

    for (joint, sim) in solved_joints(memory) {
        // A soft limit is a spring too.
        let is_powered = joint.axes.iter().any(|axis| {
            axis.spring.x > 0.0
                || axis.limit_spring.x < FAR
                || axis.motor_range.y > axis.motor_range.x
                || axis.spring_target.y != 0.0
        });
        let load = sim.force.length() + sim.torque.length();
        let work = if is_powered { load * params.timestep * MAX_DRIVE_SPEED } else { 0.0 };
        let seen = &mut findings[world_of(joint.body_b as usize)];
        seen.source_energy = seen.source_energy.max(work);
    }
    for (i, (body, state)) in memory.bodies.iter().zip(&memory.states).enumerate() {
        let seen = &mut findings[world_of(i)];
        // No point of the body was faster than this when the step began.
        let speed = state.velocity.length() + state.angular_velocity.length() * body.radius;
        if !body.flags.contains(BodyFlags::DYNAMIC) {
            seen.source_speed = seen.source_speed.max(speed);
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
        seen.source_energy =
            seen.source_energy.max(0.5 * body.mass * speed * speed + power * params.timestep);
    }
}

/// The kinetic energy of a dry, constrained body whose speed has more than doubled in this step, by
/// more than gravity explains. Zero for any other body.
fn flung_energy(i: usize, memory: &Memory, params: &Params) -> f32 {
    let (body, speed) = (&memory.solver_bodies[i], memory.velocities[i].linear.length());
    if speed < SUSPECT_SPEED || body.share_sum == 0 || body.flags.contains(BodyFlags::WET) {
        return 0.0;
    }
    let fall_speed =
        memory.worlds().of(i as u32).gravity.length() * body.gravity_scale.abs() * params.timestep;
    let is_flung = speed > 2.0 * (memory.states[i].velocity.length() + fall_speed);
    if is_flung { 0.5 * body.mass * speed * speed } else { 0.0 }
}
