use glam::Vec3;

use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{BodyFlags, StateFlags};
use crate::pipeline::math::{quat_from_small_angles, rotate};
use crate::pipeline::records::{DispatchParams, LocalPose, Params};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let Memory { bodies, states, forces, local_poses, .. } = memory;
    for (i, body) in bodies.iter().enumerate().filter(|(_, body)| {
        body.depth() == dispatch.iteration && !body.flags.contains(BodyFlags::LOST)
    }) {
        let p = body.parent() as usize;
        let (parent, passed_on) = (states[p], forces[p]);
        let (state, own) = (&mut states[i], &mut forces[i]);
        let arm = (state.position - parent.position)
            + (rotate(state.rotation, body.center) - rotate(parent.rotation, bodies[p].center));
        if (state.flags | parent.flags).contains(StateFlags::CONTACTS_STALE) {
            let back = parent.rotation.conjugate();
            local_poses[i] =
                LocalPose { offset: rotate(back, arm), _pad: 0, rotation: back * state.rotation };
        }

        let (velocity, spin) = if (body.flags & bodies[p].flags).contains(BodyFlags::DYNAMIC) {
            (passed_on.inherited_velocity, passed_on.inherited_angular_velocity)
        } else {
            (parent.velocity, parent.angular_velocity)
        };
        let turn = quat_from_small_angles(spin * params.timestep);
        let t = 2.0 * turn.xyz().cross(arm);
        let velocity = velocity + (turn.w * t + turn.xyz().cross(t)) / params.timestep;

        if !state.flags.intersects(StateFlags::HAS_TARGET | StateFlags::REPARENTED) {
            let flags = if body.flags.contains(BodyFlags::DYNAMIC) {
                body.flags
            } else {
                BodyFlags::empty()
            };
            state.velocity = recarry(
                state.velocity,
                own.inherited_velocity,
                velocity,
                flags.free_position_axes(),
            );
            state.angular_velocity = recarry(
                state.angular_velocity,
                own.inherited_angular_velocity,
                spin,
                flags.free_rotation_axes(),
            );
        }
        (own.inherited_velocity, own.inherited_angular_velocity) = (velocity, spin);
        if velocity != Vec3::ZERO || spin != Vec3::ZERO {
            state.flags |= StateFlags::EDITED;
        }
    }
}

fn recarry(total: Vec3, before: Vec3, now: Vec3, free: Vec3) -> Vec3 {
    let moved = Vec3::select(before.cmpeq(now), total, (total - before) + now);
    Vec3::select(free.cmpgt(Vec3::ZERO), moved, now)
}
