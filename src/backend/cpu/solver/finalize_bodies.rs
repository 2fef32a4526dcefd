//! The last pass of a step. Writes each body's new pose and velocities to its state, takes lost
//! bodies out of the simulation, and clears the flags and forces that last for one step.
//!
//! The CPU twin of `shaders/solver/finalize_bodies.wgsl`.

use glam::{Vec3, Vec3A};

use super::gyroscopic::{Figure, follow_figure_axis};
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{BodyFlags, StateFlags};
use crate::pipeline::math::world_bounds::{is_bounded, is_lost};
use crate::pipeline::math::{rotate, rotate_simd};
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { bodies, solver_bodies, velocities, body_deltas, states, forces, status, .. } =
        memory;
    let any_active = solver_bodies.iter().zip(&*states).any(|(solver_body, state)| {
        !solver_body.flags.is_empty() || state.flags.intersects(!StateFlags::ASLEEP)
    });
    (status[0].rebuild, status[0].any_active) = (0, any_active.into());
    status[0].any_attractor_moves = 0;
    par_for_each(forces, |_, applied| {
        (applied.step_force, applied.step_torque) = (Vec3::ZERO, Vec3::ZERO)
    });
    par_for_each((bodies, &mut *states), |i, (body, state)| {
        if !solver_bodies[i].flags.is_empty() {
            let (center, delta, velocity) = (body.center_of_mass, &body_deltas[i], &velocities[i]);
            if is_lost(delta, params)
                || !is_bounded(velocity.linear)
                || !is_bounded(velocity.angular)
            {
                // A lost body becomes static, at the pose that it had when the step began.
                (body.flags, state.flags) =
                    (body.flags.lost(), StateFlags::JUST_LOST | StateFlags::EDITED);
                (state.velocity, state.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
                return;
            }
            // A body stops when it falls asleep, or when it has reached its kinematic target.
            let mut end_velocity =
                if state.flags.intersects(StateFlags::ASLEEP | StateFlags::HAS_TARGET) {
                    Default::default()
                } else {
                    velocities[i]
                };
            if solver_bodies[i].flags.contains(BodyFlags::GYROSCOPIC) {
                // CCD may have changed the rotation since the last substep.
                let [start_axis, axis] =
                    [state.rotation, delta.rotation].map(|q| rotate_simd(q, Figure::of(body).axis));
                let gyro_rotation =
                    follow_figure_axis(delta.gyro_rotation, start_axis, axis, Vec3A::ZERO);
                end_velocity.angular = rotate(gyro_rotation, end_velocity.angular);
            }
            // The solver moves the centre of mass, but the state holds the body's origin.
            state.position += delta.translation
                + (rotate(state.rotation, center) - rotate(delta.rotation, center));
            state.rotation = delta.rotation;
            (state.velocity, state.angular_velocity) = (end_velocity.linear, end_velocity.angular);
        }
        state.flags &= StateFlags::ASLEEP;
    });
    let last_lost = states.iter().rposition(|state| state.flags.contains(StateFlags::JUST_LOST));
    status[0].lost_body = last_lost.map_or(0, |body| body as u32 + 1);
}
