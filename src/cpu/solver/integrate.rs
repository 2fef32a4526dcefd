use glam::Vec3;

use crate::cpu::each;
use crate::cpu::math::turn_by;
use crate::step::buffers::Memory;
use crate::step::records::Params;

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { mobilities, velocities, progress, .. } = memory;
    each((&*mobilities, &*velocities, progress), |_, (mobility, velocity, progress)| {
        if mobility.flags == 0 {
            return;
        }
        progress.translation += velocity.linear * params.substep;
        if velocity.angular != Vec3::ZERO {
            let turn = velocity.angular * params.substep;
            progress.turn += turn;
            progress.rotation = (turn_by(turn) * progress.rotation).normalize();
        }
    });
}
