use glam::Vec3;

use super::tumbling::swing_of;
use crate::cpu::math::rotate;
use crate::cpu::{each, has};
use crate::step::buffers::Memory;
use crate::step::constants::{ARRIVING, ASLEEP, TUMBLES};

pub fn run(memory: &mut Memory) {
    let Memory { bodies, mobilities, velocities, progress, states, forces, status, .. } = memory;
    let stirring =
        mobilities.iter().zip(&*states).any(|(m, state)| m.flags != 0 || has(state.flags, !ASLEEP));
    (status[0].rebuild, status[0].stirring) = (0, stirring.into());
    each(forces, |_, own| (own.step_force, own.step_torque) = (Vec3::ZERO, Vec3::ZERO));
    each(states, |i, state| {
        if mobilities[i].flags != 0 {
            let (center, moved) = (bodies[i].center, &progress[i]);
            let mut end = if has(state.flags, ASLEEP | ARRIVING) {
                Default::default()
            } else {
                velocities[i]
            };
            if has(mobilities[i].flags, TUMBLES) {
                end.angular =
                    rotate(swing_of(&bodies[i], state.rotation, moved.rotation), end.angular);
            }
            state.position += moved.translation
                + (rotate(state.rotation, center) - rotate(moved.rotation, center));
            state.rotation = moved.rotation;
            (state.velocity, state.angular_velocity) = (end.linear, end.angular);
        }
        state.flags &= ASLEEP;
    });
}
