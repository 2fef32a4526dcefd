//! Applies a batch of the user's edits to bodies and colliders, in order. `EditKind` describes each
//! kind.
//!
//! The CPU twin of `shaders/edits/apply_edits.wgsl`.

use glam::{Quat, Vec3};

use crate::backend::cpu::solver::inertia::inverse_inertia;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::RUNAWAY_SPEED;
use crate::pipeline::flags::{BodyFlags, EditKind, ForceFlags, StateFlags};
use crate::pipeline::math::world_bounds::is_bounded;
use crate::pipeline::math::{angles_from_quat, is_tilted, rotate, without_tilt};
use crate::pipeline::records::{Body, DispatchParams, Edit, Forces, Params, State};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let timestep = params.timestep;
    let Memory { edits, new_bodies, new_colliders, bodies, states, colliders, .. } = memory;
    let rebuild = &mut memory.status[0].rebuild;
    for edit in edits.iter().filter(|edit| edit.body != NONE) {
        let (i, payload) = (edit.body as usize, edit.payload as usize);
        let (first, second) = (edit.first.truncate(), edit.second.truncate());
        let (mut state, mut no_forces) = (states[i], Forces::default());
        // A world that uses no forces has no such buffer.
        let forces = memory.forces.get_mut(i).unwrap_or(&mut no_forces);
        match edit.kind {
            EditKind::SET_BODY => {
                let old = std::mem::replace(&mut bodies[i], new_bodies[payload]);
                if old.flags.contains(BodyFlags::LOST) {
                    state.still_steps = bodies[i].flags.bits();
                    bodies[i].flags = bodies[i].flags.lost();
                }
                *rebuild |= u32::from((old.flags ^ bodies[i].flags).intersects(BodyFlags::FILTER));
                set_body(&old, &bodies[i], &mut state, forces);
            }
            EditKind::SET_MASS => {
                let body = &mut bodies[i];
                (body.inverse_moments, body.principal_axes) = (first, Quat::from_vec4(edit.second));
                if std::mem::replace(&mut body.mass, edit.first.w) != edit.first.w {
                    state.flags |= StateFlags::CONTACTS_STALE | StateFlags::MASS_CHANGED;
                }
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
            EditKind::ADD_FORCE => add_force(edit, &bodies[i], &mut state, forces),
            EditKind::MOVE_TO => move_to(
                first,
                Quat::from_vec4(edit.second),
                bodies[i].center_of_mass,
                &mut state,
                timestep,
            ),
            EditKind::LOCAL_TO_WORLD
            | EditKind::FOLLOW_POSITION
            | EditKind::FOLLOW_ROTATION
            | EditKind::FOLLOW_SCALE => follow_ancestor(edit, &states[payload], &mut state),
            EditKind::STAND_UPRIGHT if is_tilted(state.rotation) => {
                state.rotation = without_tilt(state.rotation);
                state.flags |= StateFlags::CONTACTS_STALE | StateFlags::TELEPORTED;
            }
            EditKind::FOLLOW_UPRIGHT if is_tilted(states[payload].rotation) => {
                let first = without_tilt(states[payload].rotation).into();
                let follow = Edit { kind: EditKind::FOLLOW_ROTATION, first, ..*edit };
                follow_ancestor(&follow, &states[payload], &mut state);
            }
            _ => {}
        }
        states[i] = State { flags: state.flags | StateFlags::EDITED, ..state };
    }
    for i in edits.iter().filter(|edit| edit.body != NONE).map(|edit| edit.body as usize) {
        states[i].velocity = sanitize_velocity(states[i].velocity, &bodies[i]);
        states[i].angular_velocity = sanitize_velocity(states[i].angular_velocity, &bodies[i]);
    }
}

/// Replaces a velocity that has overflowed with a finite one above `RUNAWAY_SPEED`, so that no NaN
/// spreads before the next step marks the body as lost. A lost body has no velocity.
fn sanitize_velocity(velocity: Vec3, body: &Body) -> Vec3 {
    match is_bounded(velocity) {
        _ if body.flags.contains(BodyFlags::LOST) => Vec3::ZERO,
        true => velocity,
        false => Vec3::splat(2.0 * RUNAWAY_SPEED),
    }
}

/// Sets the position, the rotation or one of the velocities. Any of these cancels a kinematic
/// target.
fn set_state(edit: &Edit, body: &Body, state: &mut State, forces: &Forces) {
    if state.flags.contains(StateFlags::HAS_TARGET) {
        state.flags &= !StateFlags::HAS_TARGET;
        (state.velocity, state.angular_velocity) =
            (forces.inherited_velocity, forces.inherited_angular_velocity);
    }
    // A dynamic child is given its world velocity. A kinematic child's is added to what it
    // inherits.
    let (value, inherited_weight) =
        (edit.first.truncate(), f32::from(!body.flags.contains(BodyFlags::DYNAMIC)));
    match edit.kind {
        EditKind::SET_POSITION => state.position = value,
        EditKind::SET_ROTATION => state.rotation = Quat::from_vec4(edit.first),
        EditKind::SET_VELOCITY => {
            state.velocity = value + inherited_weight * forces.inherited_velocity
        }
        _ => state.angular_velocity = value + inherited_weight * forces.inherited_angular_velocity,
    }
    if let EditKind::SET_POSITION | EditKind::SET_ROTATION = edit.kind {
        state.flags |= StateFlags::CONTACTS_STALE | StateFlags::TELEPORTED;
    }
}

/// Invalidates what depended on a body's old record.
fn set_body(old: &Body, body: &Body, state: &mut State, forces: &mut Forces) {
    let changes_kind =
        (old.flags ^ body.flags).intersects(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC);
    if old.center_of_mass != body.center_of_mass || old.parent() != body.parent() {
        state.flags |= StateFlags::CONTACTS_STALE;
    }
    if old.mass != body.mass || changes_kind {
        state.flags |= StateFlags::CONTACTS_STALE | StateFlags::MASS_CHANGED;
    }
    if changes_kind {
        state.flags &= !StateFlags::HAS_TARGET;
        // A body that becomes static or kinematic keeps only its parent's motion.
        if !body.flags.contains(BodyFlags::DYNAMIC) {
            (state.velocity, state.angular_velocity) =
                (forces.inherited_velocity, forces.inherited_angular_velocity);
        }
    }
    if old.parent() != body.parent() {
        // A dynamic body keeps its world velocity. Any other loses what it inherited.
        if (old.flags & body.flags).contains(BodyFlags::DYNAMIC) {
            state.flags |= StateFlags::REPARENTED;
        } else {
            state.velocity -= forces.inherited_velocity;
            state.angular_velocity -= forces.inherited_angular_velocity;
        }
        (forces.inherited_velocity, forces.inherited_angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
    }
}

/// Adds the force, torque or impulse in `edit.first`, as the `ForceFlags` in the payload direct.
/// For `AT_POINT`, `edit.second` is the point in the world.
fn add_force(edit: &Edit, body: &Body, state: &mut State, forces: &mut Forces) {
    let has = |flag| ForceFlags::from_bits_retain(edit.payload).contains(flag);
    let vector = if has(ForceFlags::LOCAL) {
        rotate(state.rotation, edit.first.truncate())
    } else {
        edit.first.truncate()
    };
    let (force, torque) = if !has(ForceFlags::TORQUE) {
        let force = if has(ForceFlags::IGNORES_MASS) { vector * body.mass } else { vector };
        let arm =
            (edit.second.truncate() - state.position) - rotate(state.rotation, body.center_of_mass);
        (force, if has(ForceFlags::AT_POINT) { arm.cross(force) } else { Vec3::ZERO })
    } else if has(ForceFlags::IGNORES_MASS) {
        // The vector is an angular acceleration α, so τ = I α, with I diagonal in the principal
        // axes.
        let axes = state.rotation * body.principal_axes;
        (Vec3::ZERO, rotate(axes, rotate(axes.conjugate(), vector) / body.inverse_moments))
    } else {
        (Vec3::ZERO, vector)
    };
    if has(ForceFlags::IMPULSE) {
        state.velocity += force * body.flags.free_position_axes() / body.mass;
        state.angular_velocity += inverse_inertia(body, state.rotation) * torque;
    } else {
        forces.step_force += force;
        forces.step_torque += torque;
    }
}

/// Sets a kinematic target: gives the body the velocities that take it to this pose in one step.
/// `center` is its centre of mass, in its own frame.
fn move_to(position: Vec3, rotation: Quat, center: Vec3, state: &mut State, timestep: f32) {
    let translation =
        (position - state.position) + (rotate(rotation, center) - rotate(state.rotation, center));
    state.velocity = translation / timestep;
    state.angular_velocity = angles_from_quat(rotation * state.rotation.conjugate()) / timestep;
    state.flags |= StateFlags::HAS_TARGET;
}

/// Moves a body along with an ancestor that is about to get the position, rotation or scale factor
/// in `edit.first`. `LOCAL_TO_WORLD` instead converts the body's pose from the ancestor's frame.
fn follow_ancestor(edit: &Edit, ancestor: &State, state: &mut State) {
    let offset = state.position - ancestor.position;
    let mut delta_rotation = Quat::IDENTITY;
    state.position = match edit.kind {
        EditKind::LOCAL_TO_WORLD => {
            delta_rotation = ancestor.rotation;
            ancestor.position + rotate(delta_rotation, state.position)
        }
        EditKind::FOLLOW_POSITION => edit.first.truncate() + offset,
        EditKind::FOLLOW_ROTATION => {
            delta_rotation = Quat::from_vec4(edit.first) * ancestor.rotation.conjugate();
            ancestor.position + rotate(delta_rotation, offset)
        }
        _ => {
            let scaled_offset =
                rotate(ancestor.rotation.conjugate(), offset) * edit.first.truncate();
            ancestor.position + rotate(ancestor.rotation, scaled_offset)
        }
    };
    state.rotation = (delta_rotation * state.rotation).normalize();
    state.flags |= StateFlags::CONTACTS_STALE | StateFlags::TELEPORTED;
}
