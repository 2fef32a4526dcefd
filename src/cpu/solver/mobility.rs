use glam::{Mat3A, Quat, Vec2, Vec3, Vec3A, Vec3Swizzles, vec2};

use crate::cpu::math::{free_axes, off_diagonal_of, rotate};
use crate::cpu::{each, has};
use crate::step::buffers::Memory;
use crate::step::constants::*;
use crate::step::records::{Body, Mobility, Params, Progress, Velocity};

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
        *mobility = Mobility { mass: FAR, ..Mobility::default() };
        *velocity = Velocity::default();
        if has(body.flags, KINEMATIC) {
            mobility.flags = body.flags;
            (velocity.linear, velocity.angular) = (state.velocity, state.angular_velocity);
        } else if has(body.flags, DYNAMIC) {
            let shares = immersions
                .get(i)
                .map_or(Vec2::ONE, |wet| vec2(wet.linear_share, wet.angular_share));
            *mobility = mobility_of(body, state.rotation, shares, params.substep);
            mobility.load = neighbourhoods[i].load;
            velocity.linear = state.velocity * free_axes(body.flags, FROZEN_POSITION_SHIFT);
            velocity.angular =
                state.angular_velocity * free_axes(body.flags, FROZEN_ROTATION_SHIFT);
        }
        *unhindered = *velocity;
        let start = state.position + rotate(state.rotation, body.center);
        *progress = Progress { rotation: state.rotation, start, ..Progress::default() };
    });
}

fn mobility_of(body: &Body, rotation: Quat, shares: Vec2, substep: f32) -> Mobility {
    let axes = Mat3A::from_quat(rotation * body.principal_axes);
    let mut inverse = axes.mul_diagonal_scale(body.inverse_moments * shares.y) * axes.transpose();
    let free = free_axes(body.flags, FROZEN_ROTATION_SHIFT);
    for k in (0..3).filter(|&k| free[k] == 0.0) {
        inverse = hold(inverse, Vec3A::AXES[k]);
    }
    let decay = |drag: f32| if drag >= FAR { 0.0 } else { (-(drag * substep).min(80.0)).exp() };
    Mobility {
        inverse_mass: free_axes(body.flags, FROZEN_POSITION_SHIFT) * (shares.x / body.mass),
        diagonal: Vec3::from(inverse.diagonal()) * free,
        off_diagonal: off_diagonal_of(&inverse) * free.yzx() * free.zxy(),
        linear_decay: decay(body.drag),
        angular_decay: decay(body.angular_drag),
        mass: body.mass,
        flags: body.flags,
        ..Mobility::default()
    }
}

fn hold(inverse: Mat3A, axis: Vec3A) -> Mat3A {
    let w = inverse * axis;
    inverse - Mat3A::from_cols(w, w, w).mul_diagonal_scale((w / w.dot(axis).max(1e-36)).into())
}
