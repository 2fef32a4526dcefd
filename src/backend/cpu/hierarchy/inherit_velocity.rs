use glam::Vec3;

use crate::backend::cpu::has;
use crate::pipeline::math::vectors::{free_axes, rotate, turn_by};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::*;
use crate::pipeline::records::{Call, Params, Tether};

pub fn run(memory: &mut Memory, params: &Params, call: &Call) {
    let Memory { bodies, states, forces, tethers, .. } = memory;
    for (i, body) in bodies
        .iter()
        .enumerate()
        .filter(|(_, body)| body.depth() == call.round && !has(body.flags, LOST))
    {
        let p = body.parent() as usize;
        let (parent, passed_on) = (states[p], forces[p]);
        let (state, own) = (&mut states[i], &mut forces[i]);
        let arm = (state.position - parent.position)
            + (rotate(state.rotation, body.center) - rotate(parent.rotation, bodies[p].center));
        if has(state.flags | parent.flags, RESHAPED) {
            let back = parent.rotation.conjugate();
            tethers[i] =
                Tether { offset: rotate(back, arm), _pad: 0, rotation: back * state.rotation };
        }

        let (velocity, spin) = if has(body.flags & bodies[p].flags, DYNAMIC) {
            (passed_on.carry_velocity, passed_on.carry_spin)
        } else {
            (parent.velocity, parent.angular_velocity)
        };
        let turn = turn_by(spin * params.timestep);
        let t = 2.0 * turn.xyz().cross(arm);
        let velocity = velocity + (turn.w * t + turn.xyz().cross(t)) / params.timestep;

        if !has(state.flags, ARRIVING | ADOPTED) {
            let free =
                |shift| free_axes(if has(body.flags, DYNAMIC) { body.flags } else { 0 }, shift);
            state.velocity =
                recarry(state.velocity, own.carry_velocity, velocity, free(FROZEN_POSITION_SHIFT));
            state.angular_velocity =
                recarry(state.angular_velocity, own.carry_spin, spin, free(FROZEN_ROTATION_SHIFT));
        }
        (own.carry_velocity, own.carry_spin) = (velocity, spin);
        if velocity != Vec3::ZERO || spin != Vec3::ZERO {
            state.flags |= DISTURBED;
        }
    }
}

fn recarry(total: Vec3, before: Vec3, now: Vec3, free: Vec3) -> Vec3 {
    let moved = Vec3::select(before.cmpeq(now), total, (total - before) + now);
    Vec3::select(free.cmpgt(Vec3::ZERO), moved, now)
}
