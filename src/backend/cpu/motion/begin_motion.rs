//! Starts the step of each body that has a prescribed motion: puts it exactly on its curve, and
//! gives it the step's mean velocity.
//!
//! The CPU twin of `shaders/motion/begin_motion.wgsl`.

use glam::Quat;

use super::curve::{mean_velocity, quat_from_euler};
use crate::backend::cpu::common::activity::is_moving;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{BodyFlags, StateFlags};
use crate::pipeline::math::rotate;
use crate::pipeline::records::{DispatchParams, MotionCurve, Params, Pose, State, Velocity};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    for prescribed in &memory.prescribed_bodies {
        let i = prescribed.body as usize;
        let (body, mut state) = (&memory.bodies[i], memory.states[i]);
        if !body.flags.contains(BodyFlags::KINEMATIC) || body.depth() != dispatch.iteration {
            continue;
        }
        let curve = &memory.motion_curves[prescribed.curve as usize];
        if curve.is_moving != 0 {
            memory.active.take_if(|_| !is_moving(&state));
            state.flags |= StateFlags::EDITED;
        }

        // The axes of the curve, and their velocity.
        let (mut frame, mut carried) = (Quat::IDENTITY, Velocity::default());
        if body.flags.contains(BodyFlags::CHILD) {
            frame = memory.states[body.parent() as usize].rotation;
            carried.linear = memory.forces[i].inherited_velocity;
            carried.angular = memory.forces[i].inherited_angular_velocity;
        } else {
            put_on_curve(curve, &mut memory.motion_origins[i], &mut state);
        }
        let arm = rotate(frame.conjugate(), rotate(state.rotation, body.center_of_mass));
        let on_curve = mean_velocity(curve, &memory.motion_pieces, [0.0, params.timestep], arm);
        state.velocity = carried.linear + rotate(frame, on_curve.linear);
        state.angular_velocity = carried.angular + rotate(frame, on_curve.angular);
        memory.states[i] = state;
    }
}

/// Takes away the rounding of the last step. A body that is new to its motion, or was put somewhere
/// else, stays where it is, and the curve's origin moves instead.
fn put_on_curve(curve: &MotionCurve, origin: &mut Pose, state: &mut State) {
    let turn = quat_from_euler(curve.angles);
    if curve.is_new != 0 || state.flags.contains(StateFlags::CONTACTS_STALE) {
        origin.position = state.position - curve.offset;
        origin.rotation = turn.conjugate() * state.rotation;
    } else if curve.is_moving != 0 {
        state.position = origin.position + curve.offset;
        state.rotation = turn * origin.rotation;
    }
}
