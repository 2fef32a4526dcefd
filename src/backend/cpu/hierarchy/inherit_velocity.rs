//! Adds each parent's velocity to that of its children, for the children at the depth
//! `dispatch.iteration`.
//!
//! The CPU twin of `shaders/hierarchy/inherit_velocity.wgsl`.

use glam::Vec3;

use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{BodyFlags, StateFlags};
use crate::pipeline::math::{quat_from_small_angles, rotate, rotation_chord};
use crate::pipeline::records::{DispatchParams, LocalPose, Params};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let Memory { bodies, states, forces, local_poses, .. } = memory;
    for (i, body) in bodies.iter().enumerate().filter(|(_, body)| {
        body.depth() == dispatch.iteration && !body.flags.contains(BodyFlags::LOST)
    }) {
        let parent = body.parent() as usize;
        let (parent_state, parent_forces) = (states[parent], forces[parent]);
        let (state, child_forces) = (&mut states[i], &mut forces[i]);
        // From the parent's centre of mass to the child's.
        let arm = (state.position - parent_state.position)
            + (rotate(state.rotation, body.center_of_mass)
                - rotate(parent_state.rotation, bodies[parent].center_of_mass));
        // After an edit to either pose, record the child's local pose anew.
        if (state.flags | parent_state.flags).contains(StateFlags::CONTACTS_STALE) {
            let to_parent = parent_state.rotation.conjugate();
            local_poses[i] = LocalPose {
                offset: rotate(to_parent, arm),
                _pad: 0,
                rotation: to_parent * state.rotation,
            };
        }

        // From a dynamic parent, a dynamic child inherits only what that parent itself inherits.
        let (velocity, angular_velocity) =
            if (body.flags & bodies[parent].flags).contains(BodyFlags::DYNAMIC) {
                (parent_forces.inherited_velocity, parent_forces.inherited_angular_velocity)
            } else {
                (parent_state.velocity, parent_state.angular_velocity)
            };
        // The child follows the chord of its arc about the parent.
        let q = quat_from_small_angles(angular_velocity * params.timestep);
        let velocity = velocity + rotation_chord(q, arm) / params.timestep;

        // A body with a kinematic target or a new parent already has its world velocity.
        if !state.flags.intersects(StateFlags::HAS_TARGET | StateFlags::REPARENTED) {
            let frozen = if body.flags.contains(BodyFlags::DYNAMIC) {
                body.flags
            } else {
                BodyFlags::empty()
            };
            state.velocity = replace_inherited(
                state.velocity,
                child_forces.inherited_velocity,
                velocity,
                frozen.free_position_axes(),
            );
            state.angular_velocity = replace_inherited(
                state.angular_velocity,
                child_forces.inherited_angular_velocity,
                angular_velocity,
                frozen.free_rotation_axes(),
            );
        }
        (child_forces.inherited_velocity, child_forces.inherited_angular_velocity) =
            (velocity, angular_velocity);
        // A child that is being carried counts as edited, which keeps it awake.
        if velocity != Vec3::ZERO || angular_velocity != Vec3::ZERO {
            state.flags |= StateFlags::EDITED;
        }
    }
}

/// Replaces the inherited part of the velocity `total`. On a frozen axis, where `free` is 0, the
/// child moves only with its parent.
fn replace_inherited(total: Vec3, old_part: Vec3, new_part: Vec3, free: Vec3) -> Vec3 {
    let replaced = Vec3::select(old_part.cmpeq(new_part), total, (total - old_part) + new_part);
    Vec3::select(free.cmpgt(Vec3::ZERO), replaced, new_part)
}
