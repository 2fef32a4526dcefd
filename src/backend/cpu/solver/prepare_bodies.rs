use glam::{Mat3A, Quat, Vec3, Vec4};

use super::inertia::inverse_inertia;
use crate::backend::cpu::common::activity::is_moving;
use crate::pipeline::math::vectors::{free_axes, off_diagonal_of, rotate};
use crate::backend::cpu::{each, has};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::*;
use crate::pipeline::records::{Body, Mobility, Params, Progress, Velocity};

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { bodies, states, neighbourhoods, immersions, .. } = memory;
    let outputs = (
        &mut memory.mobilities,
        &mut memory.unhindered,
        &mut memory.velocities,
        &mut memory.progress,
    );
    each(outputs, |i, (mobility, unhindered, velocity, progress)| {
        let (body, state) = (&bodies[i], &states[i]);
        let dynamic = has(body.flags, DYNAMIC);
        let moves = if dynamic { !has(state.flags, ASLEEP) } else { is_moving(state) };
        if !moves && mobility.flags == 0 && !has(state.flags, DISTURBED) {
            return;
        }
        *mobility = Mobility {
            mass: FAR,
            flags: if moves { body.flags } else { 0 },
            ..Mobility::default()
        };
        *velocity = Velocity {
            linear: state.velocity,
            angular: state.angular_velocity,
            ..Velocity::default()
        };
        if moves && dynamic {
            let (mut body, mut shares) = (*body, Vec4::ONE);
            if let Some(wet) = immersions.get(i) {
                (shares, body.drag, body.angular_drag) =
                    (wet.shares, wet.own_drag.x, wet.own_drag.y);
                body.flags |= wet.flags;
            }
            *mobility = mobility_of(&body, state.rotation, shares, params.substep);
            mobility.load = neighbourhoods[i].load;
            if !has(body.flags, CHILD) {
                velocity.linear *= free_axes(body.flags, FROZEN_POSITION_SHIFT);
                velocity.angular *= free_axes(body.flags, FROZEN_ROTATION_SHIFT);
            }
        }
        *unhindered = *velocity;
        let start = state.position + rotate(state.rotation, body.center);
        *progress = Progress {
            is_held: (mobility.load > 0).into(),
            rotation: state.rotation,
            swing: Quat::IDENTITY,
            start,
            ..Progress::default()
        };
    });
}

fn mobility_of(body: &Body, rotation: Quat, shares: Vec4, substep: f32) -> Mobility {
    let mut inverse = inverse_inertia(body, rotation);
    if has(body.flags, ORIENTS) {
        let up = rotate(rotation, Vec3::Y) * free_axes(body.flags, FROZEN_ROTATION_SHIFT);
        inverse = Mat3A::from_cols(up.into(), up.into(), up.into())
            .mul_diagonal_scale(up * up.dot(inverse * up));
    }
    let decay = |drag: f32| if drag >= FAR { 0.0 } else { (-(drag * substep).min(80.0)).exp() };
    Mobility {
        inverse_mass: free_axes(body.flags, FROZEN_POSITION_SHIFT)
            * (shares.truncate() / body.mass),
        diagonal: Vec3::from(inverse.diagonal()) * shares.w,
        off_diagonal: off_diagonal_of(&inverse) * shares.w,
        linear_decay: decay(body.drag),
        angular_decay: decay(body.angular_drag),
        mass: body.mass,
        gravity_scale: body.gravity_scale,
        flags: body.flags,
        ..Mobility::default()
    }
}
