use glam::Vec3;

use crate::pipeline::math::vectors::{rotate, turn_by};
use crate::backend::cpu::{each, has};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::{EXTRAPOLATES, INTERPOLATES, PLACED};
use crate::pipeline::records::{Params, Pose};

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { bodies, states, progress, poses, .. } = memory;
    each((&*bodies, &*states, &*progress, poses), |_, (body, state, moved, pose)| {
        let [translation, turn] = if has(body.flags, EXTRAPOLATES) {
            [state.velocity, state.angular_velocity]
                .map(|rate| rate * (params.lead * params.timestep))
        } else if has(body.flags, INTERPOLATES) && !has(state.flags, PLACED) {
            [moved.translation, moved.turn].map(|whole| whole * -params.lag)
        } else {
            [Vec3::ZERO; 2]
        };
        let rotation = turn_by(turn) * state.rotation;
        let swing = rotate(state.rotation, body.center) - rotate(rotation, body.center);
        *pose = Pose { position: state.position + (translation + swing), _pad: 0, rotation };
    });
}
