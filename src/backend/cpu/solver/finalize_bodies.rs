use glam::Vec3;

use super::gyroscopic::swing_of;
use crate::pipeline::math::world_bounds::{is_leaving, is_tame, lost_flags};
use crate::pipeline::math::vectors::rotate;
use crate::backend::cpu::{each, has};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::{ARRIVING, ASLEEP, DISTURBED, JUST_LOST, TUMBLES};
use crate::pipeline::records::Params;

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { bodies, mobilities, velocities, progress, states, forces, status, .. } = memory;
    let stirring =
        mobilities.iter().zip(&*states).any(|(m, state)| m.flags != 0 || has(state.flags, !ASLEEP));
    (status[0].rebuild, status[0].stirring) = (0, stirring.into());
    each(forces, |_, own| (own.step_force, own.step_torque) = (Vec3::ZERO, Vec3::ZERO));
    each((bodies, states), |i, (body, state)| {
        if mobilities[i].flags != 0 {
            let (center, moved, speeds) = (body.center, &progress[i], &velocities[i]);
            if is_leaving(moved, params) || !is_tame(speeds.linear) || !is_tame(speeds.angular) {
                (body.flags, state.flags) = (lost_flags(body.flags), JUST_LOST | DISTURBED);
                (state.velocity, state.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
                return;
            }
            let mut end = if has(state.flags, ASLEEP | ARRIVING) {
                Default::default()
            } else {
                velocities[i]
            };
            if has(mobilities[i].flags, TUMBLES) {
                end.angular = rotate(swing_of(body, state.rotation, moved.rotation), end.angular);
            }
            state.position += moved.translation
                + (rotate(state.rotation, center) - rotate(moved.rotation, center));
            state.rotation = moved.rotation;
            (state.velocity, state.angular_velocity) = (end.linear, end.angular);
        }
        state.flags &= ASLEEP;
    });
}
