//! Ends a substep: advances each moving body's `BodyDelta` by its solved velocity, and applies
//! gyroscopic torque.
//!
//! The CPU twin of `shaders/solver/integrate_positions.wgsl`.

use glam::{Vec3, Vec3A};

use super::gyroscopic::{figure_axis, follow_figure_axis, precess};
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::math::{quat_from_small_angles, rotate, rotate_simd, saturate, symmetric};
use crate::pipeline::records::{DispatchParams, Params};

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
            let (body, is_gyroscopic) =
                (&bodies[i], solver_body.flags.contains(BodyFlags::GYROSCOPIC));
            // A gyroscopic body's stored angular velocity differs from its true one, ω, by
            // `gyro_rotation`.
            let omega = Vec3A::from(velocity.angular);
            let omega = if is_gyroscopic { rotate_simd(delta.gyro_rotation, omega) } else { omega };
            delta.rotation = (quat_from_small_angles(omega * h) * delta.rotation).normalize();
            if is_gyroscopic {
                // A kick acts between two substeps, half way through the precession.
                let mut kick = velocity.angular - free.angular;
                if let Some(applied) = memory.forces.get(i) {
                    let torque = applied.torque
                        + applied.step_torque
                        + rotate(delta.rotation, applied.relative_torque);
                    let inverse_inertia = symmetric(
                        solver_body.inverse_inertia_diagonal,
                        solver_body.inverse_inertia_off_diagonal,
                    );
                    kick += h * (inverse_inertia * torque);
                }
                let half_kick = 0.5 * rotate_simd(delta.gyro_rotation, kick.into());
                let axes = delta.rotation * body.principal_axes;
                let omega =
                    precess(omega + half_kick, axes, body.inverse_moments.into(), h) - half_kick;
                let local_axis = figure_axis(body);
                let [start_axis, axis] =
                    [states[i].rotation, delta.rotation].map(|q| rotate_simd(q, local_axis));
                let push = Vec3A::from(velocity.linear - free.linear);
                // From 0 while the body tumbles, to 1 while it spins about its figure axis.
                let spin = saturate(
                    4.0 * omega.dot(axis).powi(2) / omega.length_squared().max(1e-30) - 2.0,
                );
                let support = push * (spin / push.length().max(1e-6));
                delta.gyro_rotation =
                    follow_figure_axis(delta.gyro_rotation, start_axis, axis, support);
                let omega = Vec3::from(rotate_simd(delta.gyro_rotation.conjugate(), omega));
                // Both velocities change alike, as their difference must remain the constraints'
                // effect.
                free.angular += omega - velocity.angular;
                velocity.angular = omega;
            }
        },
    );
}
