use crate::cpu::each;
use crate::cpu::math::rotate;
use crate::step::buffers::Memory;
use crate::step::constants::RESHAPED;

pub fn run(memory: &mut Memory) {
    let Memory { bodies, mobilities, velocities, progress, states, status, .. } = memory;
    status[0].rebuild = 0;
    each(states, |i, state| {
        state.flags &= !RESHAPED;
        if mobilities[i].flags != 0 {
            let (center, moved) = (bodies[i].center, &progress[i]);
            state.position += moved.translation
                + (rotate(state.rotation, center) - rotate(moved.rotation, center));
            state.rotation = moved.rotation;
            (state.velocity, state.angular_velocity) =
                (velocities[i].linear, velocities[i].angular);
        }
    });
}
