use glam::Vec3;

use super::gyroscopic::swing_of;
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{BodyFlags, StateFlags};
use crate::pipeline::math::rotate;
use crate::pipeline::math::world_bounds::{is_bounded, is_lost};
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { bodies, solver_bodies, velocities, body_deltas, states, forces, status, .. } =
        memory;
    let stirring = solver_bodies
        .iter()
        .zip(&*states)
        .any(|(m, state)| !m.flags.is_empty() || state.flags.intersects(!StateFlags::ASLEEP));
    (status[0].rebuild, status[0].any_active) = (0, stirring.into());
    par_for_each(forces, |_, own| (own.step_force, own.step_torque) = (Vec3::ZERO, Vec3::ZERO));
    par_for_each((bodies, states), |i, (body, state)| {
        if !solver_bodies[i].flags.is_empty() {
            let (center, moved, speeds) = (body.center, &body_deltas[i], &velocities[i]);
            if is_lost(moved, params) || !is_bounded(speeds.linear) || !is_bounded(speeds.angular) {
                (body.flags, state.flags) =
                    (body.flags.lost(), StateFlags::JUST_LOST | StateFlags::EDITED);
                (state.velocity, state.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
                return;
            }
            let mut end = if state.flags.intersects(StateFlags::ASLEEP | StateFlags::HAS_TARGET) {
                Default::default()
            } else {
                velocities[i]
            };
            if solver_bodies[i].flags.contains(BodyFlags::GYROSCOPIC) {
                end.angular = rotate(swing_of(body, state.rotation, moved.rotation), end.angular);
            }
            state.position += moved.translation
                + (rotate(state.rotation, center) - rotate(moved.rotation, center));
            state.rotation = moved.rotation;
            (state.velocity, state.angular_velocity) = (end.linear, end.angular);
        }
        state.flags &= StateFlags::ASLEEP;
    });
}
