use glam::{Quat, Vec3};

use crate::backend::cpu::solver::inertia::inverse_inertia;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::RUNAWAY_SPEED;
use crate::pipeline::flags::{BodyFlags, EditKind, ForceFlags, StateFlags};
use crate::pipeline::math::world_bounds::is_bounded;
use crate::pipeline::math::{angles_from_quat, rotate};
use crate::pipeline::records::{Body, DispatchParams, Edit, Forces, Params, State};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let timestep = params.timestep;
    let Memory { edits, new_bodies, new_colliders, bodies, states, colliders, .. } = memory;
    let rebuild = &mut memory.status[0].rebuild;
    for edit in &*edits {
        let (i, payload) = (edit.body as usize, edit.payload as usize);
        let (first, second) = (edit.first.truncate(), edit.second.truncate());
        let (mut state, mut unused) = (states[i], Forces::default());
        let forces = memory.forces.get_mut(i).unwrap_or(&mut unused);
        match edit.kind {
            EditKind::SET_BODY => {
                let old = std::mem::replace(&mut bodies[i], new_bodies[payload]);
                if old.flags.contains(BodyFlags::LOST) {
                    bodies[i].flags = bodies[i].flags.lost();
                }
                *rebuild |= u32::from((old.flags ^ bodies[i].flags).intersects(BodyFlags::FILTER));
                set_body(&old, &bodies[i], &mut state, forces);
            }
            EditKind::SET_COLLIDER => {
                colliders[edit.collider as usize] = new_colliders[payload];
                state.flags |= StateFlags::CONTACTS_STALE;
                *rebuild = 1;
            }
            EditKind::SPAWN => {
                bodies[i].flags &= !BodyFlags::LOST;
                let rotation = Quat::from_vec4(edit.second);
                state = State {
                    position: first,
                    rotation,
                    flags: StateFlags::CONTACTS_STALE | StateFlags::TELEPORTED,
                    ..State::default()
                };
                *forces = Forces::default();
                *rebuild = 1;
            }
            EditKind::SET_POSITION
            | EditKind::SET_ROTATION
            | EditKind::SET_VELOCITY
            | EditKind::SET_ANGULAR_VELOCITY => set_state(edit, &bodies[i], &mut state, forces),
            EditKind::SET_CONSTANT_FORCE => (forces.force, forces.relative_force) = (first, second),
            EditKind::SET_CONSTANT_TORQUE => {
                (forces.torque, forces.relative_torque) = (first, second)
            }
            EditKind::ADD_FORCE => push(edit, &bodies[i], &mut state, forces),
            EditKind::MOVE_TO => {
                move_to(first, Quat::from_vec4(edit.second), bodies[i].center, &mut state, timestep)
            }
            EditKind::LOCAL_TO_WORLD
            | EditKind::FOLLOW_POSITION
            | EditKind::FOLLOW_ROTATION
            | EditKind::FOLLOW_SCALE => carry(edit, &states[payload], &mut state),
            _ => {}
        }
        states[i] = State { flags: state.flags | StateFlags::EDITED, ..state };
    }
    for i in edits.iter().map(|edit| edit.body as usize) {
        states[i].velocity = tamed(states[i].velocity, &bodies[i]);
        states[i].angular_velocity = tamed(states[i].angular_velocity, &bodies[i]);
    }
}

fn tamed(speed: Vec3, body: &Body) -> Vec3 {
    match is_bounded(speed) {
        _ if body.flags.contains(BodyFlags::LOST) => Vec3::ZERO,
        true => speed,
        false => Vec3::splat(2.0 * RUNAWAY_SPEED),
    }
}

fn set_state(edit: &Edit, body: &Body, state: &mut State, own: &Forces) {
    if state.flags.contains(StateFlags::HAS_TARGET) {
        state.flags &= !StateFlags::HAS_TARGET;
        (state.velocity, state.angular_velocity) =
            (own.inherited_velocity, own.inherited_angular_velocity);
    }
    let (value, carried) =
        (edit.first.truncate(), f32::from(!body.flags.contains(BodyFlags::DYNAMIC)));
    match edit.kind {
        EditKind::SET_POSITION => state.position = value,
        EditKind::SET_ROTATION => state.rotation = Quat::from_vec4(edit.first),
        EditKind::SET_VELOCITY => state.velocity = value + carried * own.inherited_velocity,
        _ => state.angular_velocity = value + carried * own.inherited_angular_velocity,
    }
    if let EditKind::SET_POSITION | EditKind::SET_ROTATION = edit.kind {
        state.flags |= StateFlags::CONTACTS_STALE | StateFlags::TELEPORTED;
    }
}

fn set_body(old: &Body, body: &Body, state: &mut State, forces: &mut Forces) {
    let changes_kind =
        (old.flags ^ body.flags).intersects(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC);
    if old.center != body.center || old.parent() != body.parent() {
        state.flags |= StateFlags::CONTACTS_STALE;
    }
    if old.mass != body.mass || changes_kind {
        state.flags |= StateFlags::CONTACTS_STALE | StateFlags::MASS_CHANGED;
    }
    if changes_kind {
        state.flags &= !StateFlags::HAS_TARGET;
        if !body.flags.contains(BodyFlags::DYNAMIC) {
            (state.velocity, state.angular_velocity) =
                (forces.inherited_velocity, forces.inherited_angular_velocity);
        }
    }
    if old.parent() != body.parent() {
        if (old.flags & body.flags).contains(BodyFlags::DYNAMIC) {
            state.flags |= StateFlags::REPARENTED;
        } else {
            state.velocity -= forces.inherited_velocity;
            state.angular_velocity -= forces.inherited_angular_velocity;
        }
        (forces.inherited_velocity, forces.inherited_angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
    }
}

fn push(edit: &Edit, body: &Body, state: &mut State, forces: &mut Forces) {
    let is = |flag| ForceFlags::from_bits_retain(edit.payload).contains(flag);
    let amount = if is(ForceFlags::LOCAL) {
        rotate(state.rotation, edit.first.truncate())
    } else {
        edit.first.truncate()
    };
    let (force, torque) = if !is(ForceFlags::TORQUE) {
        let force = if is(ForceFlags::IGNORES_MASS) { amount * body.mass } else { amount };
        let arm = (edit.second.truncate() - state.position) - rotate(state.rotation, body.center);
        (force, if is(ForceFlags::AT_POINT) { arm.cross(force) } else { Vec3::ZERO })
    } else if is(ForceFlags::IGNORES_MASS) {
        let axes = state.rotation * body.principal_axes;
        (Vec3::ZERO, rotate(axes, rotate(axes.conjugate(), amount) / body.inverse_moments))
    } else {
        (Vec3::ZERO, amount)
    };
    if is(ForceFlags::IMPULSE) {
        state.velocity += force * body.flags.free_position_axes() / body.mass;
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
    state.angular_velocity = angles_from_quat(rotation * state.rotation.conjugate()) / timestep;
    state.flags |= StateFlags::HAS_TARGET;
}

fn carry(edit: &Edit, leader: &State, state: &mut State) {
    let offset = state.position - leader.position;
    let mut turn = Quat::IDENTITY;
    state.position = match edit.kind {
        EditKind::LOCAL_TO_WORLD => {
            turn = leader.rotation;
            leader.position + rotate(turn, state.position)
        }
        EditKind::FOLLOW_POSITION => edit.first.truncate() + offset,
        EditKind::FOLLOW_ROTATION => {
            turn = Quat::from_vec4(edit.first) * leader.rotation.conjugate();
            leader.position + rotate(turn, offset)
        }
        _ => {
            let stretched = rotate(leader.rotation.conjugate(), offset) * edit.first.truncate();
            leader.position + rotate(leader.rotation, stretched)
        }
    };
    state.rotation = (turn * state.rotation).normalize();
    state.flags |= StateFlags::CONTACTS_STALE | StateFlags::TELEPORTED;
}
