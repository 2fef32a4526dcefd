use glam::{Quat, Vec3};

use crate::backend::cpu::has;
use crate::pipeline::math::world_bounds::{is_tame, lost_flags};
use crate::pipeline::math::vectors::{angles_of, free_axes, rotate};
use crate::backend::cpu::solver::inertia::inverse_inertia;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::*;
use crate::pipeline::records::{Body, Edit, Forces, State};

pub fn run(memory: &mut Memory, timestep: f32) {
    let Memory { edits, new_bodies, new_colliders, bodies, states, colliders, .. } = memory;
    let rebuild = &mut memory.status[0].rebuild;
    for edit in &*edits {
        let (i, payload) = (edit.body as usize, edit.payload as usize);
        let (first, second) = (edit.first.truncate(), edit.second.truncate());
        let (mut state, mut unused) = (states[i], Forces::default());
        let forces = memory.forces.get_mut(i).unwrap_or(&mut unused);
        match edit.kind {
            SET_BODY => {
                let old = std::mem::replace(&mut bodies[i], new_bodies[payload]);
                if has(old.flags, LOST) {
                    bodies[i].flags = lost_flags(bodies[i].flags);
                }
                *rebuild |= u32::from(has(old.flags ^ bodies[i].flags, MEETING_FLAGS));
                set_body(&old, &bodies[i], &mut state, forces);
            }
            SET_COLLIDER => {
                colliders[edit.collider as usize] = new_colliders[payload];
                state.flags |= RESHAPED;
                *rebuild = 1;
            }
            SPAWN => {
                bodies[i].flags &= !LOST;
                let rotation = Quat::from_vec4(edit.second);
                state = State {
                    position: first,
                    rotation,
                    flags: RESHAPED | PLACED,
                    ..State::default()
                };
                *forces = Forces::default();
                *rebuild = 1;
            }
            SET_POSITION | SET_ROTATION | SET_VELOCITY | SET_ANGULAR_VELOCITY => {
                set_state(edit, &bodies[i], &mut state, forces)
            }
            SET_CONSTANT_FORCE => (forces.force, forces.relative_force) = (first, second),
            SET_CONSTANT_TORQUE => (forces.torque, forces.relative_torque) = (first, second),
            PUSH => push(edit, &bodies[i], &mut state, forces),
            MOVE_TO => {
                move_to(first, Quat::from_vec4(edit.second), bodies[i].center, &mut state, timestep)
            }
            PLACE_UNDER | CARRY_POSITION | CARRY_ROTATION | CARRY_SCALE => {
                carry(edit, &states[payload], &mut state)
            }
            _ => {}
        }
        states[i] = State { flags: state.flags | DISTURBED, ..state };
    }
    for i in edits.iter().map(|edit| edit.body as usize) {
        states[i].velocity = tamed(states[i].velocity, &bodies[i]);
        states[i].angular_velocity = tamed(states[i].angular_velocity, &bodies[i]);
    }
}

fn tamed(speed: Vec3, body: &Body) -> Vec3 {
    match is_tame(speed) {
        _ if has(body.flags, LOST) => Vec3::ZERO,
        true => speed,
        false => Vec3::splat(2.0 * RUNAWAY),
    }
}

fn set_state(edit: &Edit, body: &Body, state: &mut State, own: &Forces) {
    if has(state.flags, ARRIVING) {
        state.flags &= !ARRIVING;
        (state.velocity, state.angular_velocity) = (own.carry_velocity, own.carry_spin);
    }
    let (value, carried) = (edit.first.truncate(), f32::from(!has(body.flags, DYNAMIC)));
    match edit.kind {
        SET_POSITION => state.position = value,
        SET_ROTATION => state.rotation = Quat::from_vec4(edit.first),
        SET_VELOCITY => state.velocity = value + carried * own.carry_velocity,
        _ => state.angular_velocity = value + carried * own.carry_spin,
    }
    if let SET_POSITION | SET_ROTATION = edit.kind {
        state.flags |= RESHAPED | PLACED;
    }
}

fn set_body(old: &Body, body: &Body, state: &mut State, forces: &mut Forces) {
    let changes_kind = has(old.flags ^ body.flags, DYNAMIC | KINEMATIC);
    if old.center != body.center || old.parent() != body.parent() {
        state.flags |= RESHAPED;
    }
    if old.mass != body.mass || changes_kind {
        state.flags |= RESHAPED | REWEIGHED;
    }
    if changes_kind {
        state.flags &= !ARRIVING;
        if !has(body.flags, DYNAMIC) {
            (state.velocity, state.angular_velocity) = (forces.carry_velocity, forces.carry_spin);
        }
    }
    if old.parent() != body.parent() {
        if has(old.flags & body.flags, DYNAMIC) {
            state.flags |= ADOPTED;
        } else {
            state.velocity -= forces.carry_velocity;
            state.angular_velocity -= forces.carry_spin;
        }
        (forces.carry_velocity, forces.carry_spin) = (Vec3::ZERO, Vec3::ZERO);
    }
}

fn push(edit: &Edit, body: &Body, state: &mut State, forces: &mut Forces) {
    let is = |flag: u32| has(edit.payload, flag);
    let amount = if is(PUSH_LOCAL) {
        rotate(state.rotation, edit.first.truncate())
    } else {
        edit.first.truncate()
    };
    let (force, torque) = if !is(PUSH_TURNS) {
        let force = if is(PUSH_IGNORES_MASS) { amount * body.mass } else { amount };
        let arm = (edit.second.truncate() - state.position) - rotate(state.rotation, body.center);
        (force, if is(PUSH_AT_POINT) { arm.cross(force) } else { Vec3::ZERO })
    } else if is(PUSH_IGNORES_MASS) {
        let axes = state.rotation * body.principal_axes;
        (Vec3::ZERO, rotate(axes, rotate(axes.conjugate(), amount) / body.inverse_moments))
    } else {
        (Vec3::ZERO, amount)
    };
    if is(PUSH_AT_ONCE) {
        state.velocity += force * free_axes(body.flags, FROZEN_POSITION_SHIFT) / body.mass;
        state.angular_velocity += inverse_inertia(body, state.rotation) * torque;
    } else {
        forces.step_force += force;
        forces.step_torque += torque;
    }
}

fn move_to(position: Vec3, rotation: Quat, center: Vec3, state: &mut State, timestep: f32) {
    let travel =
        (position - state.position) + (rotate(rotation, center) - rotate(state.rotation, center));
    state.velocity = travel / timestep;
    state.angular_velocity = angles_of(rotation * state.rotation.conjugate()) / timestep;
    state.flags |= ARRIVING;
}

fn carry(edit: &Edit, leader: &State, state: &mut State) {
    let offset = state.position - leader.position;
    let mut turn = Quat::IDENTITY;
    state.position = match edit.kind {
        PLACE_UNDER => {
            turn = leader.rotation;
            leader.position + rotate(turn, state.position)
        }
        CARRY_POSITION => edit.first.truncate() + offset,
        CARRY_ROTATION => {
            turn = Quat::from_vec4(edit.first) * leader.rotation.conjugate();
            leader.position + rotate(turn, offset)
        }
        _ => {
            let stretched = rotate(leader.rotation.conjugate(), offset) * edit.first.truncate();
            leader.position + rotate(leader.rotation, stretched)
        }
    };
    state.rotation = (turn * state.rotation).normalize();
    state.flags |= RESHAPED | PLACED;
}
