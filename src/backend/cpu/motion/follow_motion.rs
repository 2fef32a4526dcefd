//! Gives each body with a prescribed motion its mean velocity over one substep.
//!
//! The CPU twin of `shaders/motion/follow_motion.wgsl`.

use super::curve::mean_velocity;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::math::rotate;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let end = dispatch.iteration as f32 * params.substep;
    for prescribed in &memory.prescribed_bodies {
        let i = prescribed.body as usize;
        let (body, curve) = (&memory.bodies[i], &memory.motion_curves[prescribed.curve as usize]);
        if curve.is_moving != 0
            && body.flags & (BodyFlags::KINEMATIC | BodyFlags::CHILD) == BodyFlags::KINEMATIC
        {
            let arm = rotate(memory.body_deltas[i].rotation, body.center_of_mass);
            memory.velocities[i] =
                mean_velocity(curve, &memory.motion_pieces, [end - params.substep, end], arm);
        }
    }
}
