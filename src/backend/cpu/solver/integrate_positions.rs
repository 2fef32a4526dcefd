//! Ends a substep: advances each moving body's `BodyDelta` by its solved velocity, and applies
//! gyroscopic torque.
//!
//! The CPU twin of `shaders/solver/integrate_positions.wgsl`.

use glam::{Vec3, Vec3A};

use super::gyroscopic::{figure_axis_rotation, precess};
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::math::{quat_from_small_angles, rotate_simd};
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
            delta.overflowed |= free.overflowed;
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
                let omega = precess(
                    omega,
                    delta.rotation * body.principal_axes,
                    body.inverse_moments.into(),
                    h,
                );
                delta.gyro_rotation =
                    figure_axis_rotation(body, states[i].rotation, delta.rotation);
                let omega = Vec3::from(rotate_simd(delta.gyro_rotation.conjugate(), omega));
                // Both velocities change alike, as their difference must remain the constraints'
                // effect.
                free.angular += omega - velocity.angular;
                velocity.angular = omega;
            }
        },
    );
}
