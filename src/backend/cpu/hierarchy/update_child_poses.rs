use glam::Vec3;

use crate::backend::cpu::has;
use crate::pipeline::math::vectors::{rotate, turn_by};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::{ARRIVING, DYNAMIC, LOST};
use crate::pipeline::records::{Call, Params};

pub fn run(memory: &mut Memory, params: &Params, call: &Call) {
    let Memory { bodies, states, mobilities, progress, velocities, forces, tethers, .. } = memory;
    for (i, body) in bodies
        .iter()
        .enumerate()
        .filter(|(_, body)| body.depth() == call.round && !has(body.flags, LOST))
    {
        let parent = body.parent() as usize;
        if has(body.flags, DYNAMIC) || mobilities[i].flags | mobilities[parent].flags == 0 {
            continue;
        }
        mobilities[i].flags = body.flags;
        let led = progress[parent];
        let (moved, tether, own) = (&mut progress[i], &mut tethers[i], &mut forces[i]);
        let apart = moved.start - led.start;
        if has(states[i].flags, ARRIVING) {
            let back = led.rotation.conjugate();
            tether.offset = rotate(back, apart + (moved.translation - led.translation));
            tether.rotation = back * moved.rotation;
            (own.carry_velocity, own.carry_spin) = (Vec3::ZERO, Vec3::ZERO);
            continue;
        }

        let back = states[parent].rotation.conjugate();
        let velocity = rotate(back, states[i].velocity - own.carry_velocity);
        let spin = rotate(back, states[i].angular_velocity - own.carry_spin);
        tether.offset += velocity * params.timestep;
        tether.rotation = (turn_by(spin * params.timestep) * tether.rotation).normalize();
        moved.translation = led.translation + (rotate(led.rotation, tether.offset) - apart);
        moved.rotation = (led.rotation * tether.rotation).normalize();
        velocities[i].linear = own.carry_velocity + rotate(led.rotation, velocity);
        velocities[i].angular = own.carry_spin + rotate(led.rotation, spin);
    }
}
