//! The last pass of a step. Writes each body's new pose and velocities to its state, takes lost
//! bodies out of the simulation, and clears the flags and forces that last for one step.
//!
//! The CPU twin of `shaders/solver/finalize_bodies.wgsl`.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use glam::Vec3;

use super::gyroscopic::{Figure, follow_figure_axis};
use crate::backend::cpu::common::tasks::{Items, Window, par_for_each_item};
use crate::backend::cpu::simd::motion::Motion;
use crate::backend::cpu::simd::{Vec3W, par_for_each_batch};
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{BodyFlags, StateFlags};
use crate::pipeline::math::world_bounds::is_lost;
use crate::pipeline::records::{DispatchParams, Params, Velocity, Worlds};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let solver_bodies = &memory.solver_bodies[..];
    let visited = Items::bodies(&memory.active, solver_bodies.len());
    if !memory.forces.is_empty() {
        par_for_each_item(visited.clone(), Window::new(&mut memory.forces), |i, forces| {
            (forces[i].step_force, forces[i].step_torque) = (Vec3::ZERO, Vec3::ZERO)
        });
    }
    let any_active = AtomicBool::new(false);
    let lost_bodies = Vec::from_iter(worlds.params.iter().map(|_| AtomicU32::new(0)));
    par_for_each_batch(
        visited,
        (Window::new(&mut memory.bodies), Window::new(&mut memory.states)),
        |i, (_, states)| {
            !solver_bodies[i].flags.is_empty() || states[i].flags.intersects(!StateFlags::ASLEEP)
        },
        |batch, (bodies, states)| {
            if !any_active.load(Relaxed) {
                any_active.store(true, Relaxed);
            }
            let deltas = batch.of(&memory.body_deltas);
            let start = batch.of(states).load(|state| &state.rotation);
            let end = deltas.load(|delta| &delta.rotation);
            let mut velocity = Velocity::load(batch.of(&memory.velocities));
            let is_bounded = velocity.linear.is_bounded() & velocity.angular.is_bounded();
            let is_gyroscopic =
                batch.of(solver_bodies).mask(|body| body.flags.contains(BodyFlags::GYROSCOPIC));
            if is_gyroscopic.any() {
                // CCD may have changed the rotation since the last substep.
                let axis = Figure::of(batch.of(bodies)).axis;
                let gyro_rotation = follow_figure_axis(
                    deltas.load(|delta| &delta.gyro_rotation),
                    start.rotate(axis),
                    end.rotate(axis),
                    Vec3W::ZERO,
                );
                velocity.angular =
                    is_gyroscopic.select(gyro_rotation.rotate(velocity.angular), velocity.angular);
            }
            // The solver moves the centre of mass, but the state holds the body's origin.
            let center = batch.of(bodies).load(|body| &body.center_of_mass);
            let translation = deltas.load(|delta| &delta.translation)
                + (start.rotate(center) - end.rotate(center));

            let (translation, angular) = (translation.to_lanes(), velocity.angular.to_lanes());
            for (lane, i) in batch.items() {
                let (state, delta) = (&mut states[i], deltas.0[lane]);
                // A body stops when it falls asleep, or when it has reached its kinematic target.
                let stops = state.flags.intersects(StateFlags::ASLEEP | StateFlags::HAS_TARGET);
                state.flags &= StateFlags::ASLEEP;
                if solver_bodies[i].flags.is_empty() {
                    continue;
                }
                (state.velocity, state.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
                if is_lost(delta, params) || !is_bounded.lane(lane) {
                    // A lost body becomes static, at the pose that it had when the step began.
                    state.still_steps = bodies[i].flags.bits();
                    bodies[i].flags = bodies[i].flags.lost();
                    state.flags = StateFlags::JUST_LOST | StateFlags::EDITED;
                    lost_bodies[worlds.index_of(i as u32)].fetch_max(i as u32 + 1, Relaxed);
                    continue;
                }
                state.position += Vec3::from(translation[lane]);
                state.rotation = delta.rotation;
                if !stops {
                    state.velocity = memory.velocities[i].linear;
                    state.angular_velocity = angular[lane].into();
                }
            }
        },
    );
    let status = &mut memory.status[0];
    (status.rebuild, status.any_attractor_moves) = (0, 0);
    status.any_active = any_active.into_inner().into();
    for (warnings, lost_body) in memory.warnings.iter_mut().zip(lost_bodies) {
        warnings.lost_body = lost_body.into_inner();
    }
}
