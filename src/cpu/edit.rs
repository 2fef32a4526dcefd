use glam::Quat;

use crate::step::buffers::Memory;
use crate::step::constants::*;
use crate::step::records::{Forces, Params, State};

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { edits, new_bodies, new_colliders, bodies, states, forces, colliders, .. } = memory;
    let status = &mut memory.status[0];
    for edit in edits {
        let (body, payload) = (edit.body as usize, edit.payload as usize);
        let (first, second) = (edit.first.truncate(), edit.second.truncate());
        let state = &mut states[body];
        match edit.kind {
            SET_BODY => {
                if bodies[body].center != new_bodies[payload].center {
                    state.flags |= RESHAPED;
                }
                bodies[body] = new_bodies[payload];
            }
            SET_COLLIDER => {
                colliders[edit.collider as usize] = new_colliders[payload];
                state.flags |= RESHAPED;
                status.rebuild = 1;
            }
            SPAWN => {
                let rotation = Quat::from_vec4(edit.second);
                *state = State { position: first, rotation, flags: RESHAPED, ..State::default() };
                if params.has(HAS_FORCES) {
                    forces[body] = Forces::default();
                }
                status.rebuild = 1;
            }
            SET_POSITION => {
                state.position = first;
                state.flags |= RESHAPED;
            }
            SET_ROTATION => {
                state.rotation = Quat::from_vec4(edit.first);
                state.flags |= RESHAPED;
            }
            SET_VELOCITY => state.velocity = first,
            SET_ANGULAR_VELOCITY => state.angular_velocity = first,
            SET_CONSTANT_FORCE => {
                (forces[body].force, forces[body].relative_force) = (first, second)
            }
            SET_CONSTANT_TORQUE => {
                (forces[body].torque, forces[body].relative_torque) = (first, second);
            }
            kind => unreachable!("edit kind {kind}"),
        }
    }
}
