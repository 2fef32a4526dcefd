//! Computes the pose at which to draw each body between two steps: ahead of its state if it
//! extrapolates, and behind if it interpolates.
//!
//! The CPU twin of `shaders/poses/interpolate_poses.wgsl`.

use glam::Vec3;

use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{BodyFlags, StateFlags};
use crate::pipeline::math::{quat_from_small_angles, rotate};
use crate::pipeline::records::{DispatchParams, Params, Pose, Worlds};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let Memory { bodies, states, body_deltas, poses, .. } = memory;
    par_for_each((&*bodies, &*states, &*body_deltas, poses), |i, (body, state, delta, pose)| {
        let flags = if params.interpolates_all != 0 { BodyFlags::INTERPOLATES } else { body.flags };
        let [translation, angles] = if flags.contains(BodyFlags::EXTRAPOLATES) {
            [state.velocity, state.angular_velocity]
                .map(|rate| rate * (params.lead * params.timestep))
        } else if flags.contains(BodyFlags::INTERPOLATES)
            && !state.flags.contains(StateFlags::TELEPORTED)
        {
            [delta.translation, delta.angular_displacement].map(|motion| motion * -params.lag)
        } else {
            [Vec3::ZERO; 2]
        };
        let rotation = quat_from_small_angles(angles) * state.rotation;
        // The body rotates about its centre of mass, which moves its origin.
        let origin_shift =
            rotate(state.rotation, body.center_of_mass) - rotate(rotation, body.center_of_mass);
        let tile = params.tile_offset(worlds.index_of(i as u32) as u32);
        *pose = Pose {
            position: state.position + (translation + origin_shift) + tile,
            _pad: 0,
            rotation,
        };
    });
}
