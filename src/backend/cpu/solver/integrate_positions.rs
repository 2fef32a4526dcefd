//! Ends a substep: advances each moving body's `BodyDelta` by its solved velocity, and applies
//! gyroscopic torque.
//!
//! The CPU twin of `shaders/solver/integrate_positions.wgsl`.

use glam::{Vec3, Vec3A};

use super::gyroscopic::{Figure, Spin, follow_figure_axis};
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::math::{quat_from_small_angles, rotate, rotate_simd, saturate, symmetric};
use crate::pipeline::records::{
    Body, BodyDelta, DispatchParams, Forces, Params, SolverBody, State,
};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { bodies, states, solver_bodies, free_velocities, velocities, body_deltas, .. } =
        memory;
    let h = params.substep;
    par_for_each(
        (&*solver_bodies, free_velocities, velocities, body_deltas),
        |i, (solver_body, free, velocity, delta)| {
            if solver_body.flags.is_empty() {
                return;
            }
            delta.overflowed |= free.overflowed | velocity.overflowed;
            delta.translation += velocity.linear * h;
            if velocity.angular == Vec3::ZERO {
                return;
            }
            delta.angular_displacement += velocity.angular * h;
            if !solver_body.flags.contains(BodyFlags::GYROSCOPIC) {
                delta.rotation =
                    (quat_from_small_angles(velocity.angular * h) * delta.rotation).normalize();
                return;
            }
            let kick = velocity.angular - free.angular
                + memory.forces.get(i).map_or(Vec3::ZERO, |applied| {
                    h * applied_acceleration(applied, solver_body, delta)
                });
            let push = velocity.linear - free.linear;
            let stored =
                advance_gyroscopic(&bodies[i], &states[i], delta, velocity.angular, kick, push, h);
            // Both velocities change alike, as their difference must remain the constraints' effect.
            free.angular += stored - velocity.angular;
            velocity.angular = stored;
        },
    );
}

/// The angular acceleration that the user's torques give a body.
fn applied_acceleration(applied: &Forces, body: &SolverBody, delta: &BodyDelta) -> Vec3 {
    symmetric(body.inverse_inertia_diagonal, body.inverse_inertia_off_diagonal)
        * (applied.torque + applied.step_torque + rotate(delta.rotation, applied.relative_torque))
}

/// Turns a gyroscopic body, and returns its new stored angular velocity. In this substep, torques
/// have added `kick` to the `stored` one, and constraints have added `push` to the linear velocity.
#[inline]
fn advance_gyroscopic(
    body: &Body,
    start: &State,
    delta: &mut BodyDelta,
    stored: Vec3,
    kick: Vec3,
    push: Vec3,
    h: f32,
) -> Vec3 {
    let figure = Figure::of(body);
    let [omega, kick] = [stored, kick].map(|v| rotate_simd(delta.gyro_rotation, v.into()));
    let Spin { rotation, omega } =
        Spin { rotation: delta.rotation, omega }.advance(kick, body, figure, h);
    let [start_axis, axis] = [start.rotation, rotation].map(|q| rotate_simd(q, figure.axis));
    // From 0 while the body tumbles, to 1 while it spins about its figure axis like a top.
    let top_weight =
        saturate(4.0 * omega.dot(axis).powi(2) / omega.length_squared().max(1e-30) - 2.0);
    let support = Vec3A::from(push) * (top_weight / push.length().max(1e-6));
    delta.rotation = rotation;
    delta.gyro_rotation = follow_figure_axis(delta.gyro_rotation, start_axis, axis, support);
    rotate_simd(delta.gyro_rotation.conjugate(), omega).into()
}
