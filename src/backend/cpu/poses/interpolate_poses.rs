use glam::Vec3;

use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{BodyFlags, StateFlags};
use crate::pipeline::math::{quat_from_small_angles, rotate};
use crate::pipeline::records::{DispatchParams, Params, Pose};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { bodies, states, body_deltas, poses, .. } = memory;
    par_for_each((&*bodies, &*states, &*body_deltas, poses), |_, (body, state, moved, pose)| {
        let [translation, turn] = if body.flags.contains(BodyFlags::EXTRAPOLATES) {
            [state.velocity, state.angular_velocity]
                .map(|rate| rate * (params.lead * params.timestep))
        } else if body.flags.contains(BodyFlags::INTERPOLATES)
            && !state.flags.contains(StateFlags::TELEPORTED)
        {
            [moved.translation, moved.angular_displacement].map(|whole| whole * -params.lag)
        } else {
            [Vec3::ZERO; 2]
        };
        let rotation = quat_from_small_angles(turn) * state.rotation;
        let swing = rotate(state.rotation, body.center) - rotate(rotation, body.center);
        *pose = Pose { position: state.position + (translation + swing), _pad: 0, rotation };
    });
}
