//! Ends the step of each static or kinematic child exactly at its local pose on its parent, for the
//! children at the depth `dispatch.iteration`.
//!
//! The CPU twin of `shaders/hierarchy/update_child_poses.wgsl`.

use glam::Vec3;

use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{BodyFlags, StateFlags};
use crate::pipeline::math::{quat_from_small_angles, rotate};
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let Memory {
        bodies, states, solver_bodies, body_deltas, velocities, forces, local_poses, ..
    } = memory;
    for (i, body) in bodies.iter().enumerate().filter(|(_, body)| {
        body.depth() == dispatch.iteration && !body.flags.contains(BodyFlags::LOST)
    }) {
        let parent = body.parent() as usize;
        // A body's solver flags are empty unless it moves in this step.
        if body.flags.contains(BodyFlags::DYNAMIC)
            || (solver_bodies[i].flags | solver_bodies[parent].flags).is_empty()
        {
            continue;
        }
        solver_bodies[i].flags = body.flags;
        let parent_delta = body_deltas[parent];
        let (delta, local_pose, child_forces) =
            (&mut body_deltas[i], &mut local_poses[i], &mut forces[i]);
        let start_offset = delta.start_center - parent_delta.start_center;
        // A kinematic target overrides the parent, and gives the child a new local pose.
        if states[i].flags.contains(StateFlags::HAS_TARGET) {
            let to_parent = parent_delta.rotation.conjugate();
            local_pose.offset =
                rotate(to_parent, start_offset + (delta.translation - parent_delta.translation));
            local_pose.rotation = to_parent * delta.rotation;
            (child_forces.inherited_velocity, child_forces.inherited_angular_velocity) =
                (Vec3::ZERO, Vec3::ZERO);
            continue;
        }

        // The velocity that the child does not inherit moves it within its parent's frame.
        let to_parent = states[parent].rotation.conjugate();
        let local_velocity =
            rotate(to_parent, states[i].velocity - child_forces.inherited_velocity);
        let local_angular_velocity =
            rotate(to_parent, states[i].angular_velocity - child_forces.inherited_angular_velocity);
        local_pose.offset += local_velocity * params.timestep;
        local_pose.rotation = (quat_from_small_angles(local_angular_velocity * params.timestep)
            * local_pose.rotation)
            .normalize();
        delta.translation = parent_delta.translation
            + (rotate(parent_delta.rotation, local_pose.offset) - start_offset);
        delta.rotation = (parent_delta.rotation * local_pose.rotation).normalize();
        velocities[i].linear =
            child_forces.inherited_velocity + rotate(parent_delta.rotation, local_velocity);
        velocities[i].angular = child_forces.inherited_angular_velocity
            + rotate(parent_delta.rotation, local_angular_velocity);
    }
}
