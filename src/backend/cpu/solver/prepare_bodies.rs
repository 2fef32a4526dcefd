use glam::{Mat3A, Quat, Vec3, Vec4};

use super::inertia::inverse_inertia;
use crate::backend::cpu::common::activity::is_moving;
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::FAR;
use crate::pipeline::flags::{BodyFlags, StateFlags};
use crate::pipeline::math::{off_diagonal_of, rotate};
use crate::pipeline::records::{Body, BodyDelta, DispatchParams, Params, SolverBody, Velocity};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { bodies, states, adjacency_ranges, buoyancy_states, .. } = memory;
    let outputs = (
        &mut memory.solver_bodies,
        &mut memory.free_velocities,
        &mut memory.velocities,
        &mut memory.body_deltas,
    );
    par_for_each(outputs, |i, (mobility, free_velocities, velocity, body_deltas)| {
        let (body, state) = (&bodies[i], &states[i]);
        let dynamic = body.flags.contains(BodyFlags::DYNAMIC);
        let moves =
            if dynamic { !state.flags.contains(StateFlags::ASLEEP) } else { is_moving(state) };
        if !moves && mobility.flags.is_empty() && !state.flags.contains(StateFlags::EDITED) {
            return;
        }
        *mobility = SolverBody {
            mass: FAR,
            flags: if moves { body.flags } else { BodyFlags::empty() },
            ..SolverBody::default()
        };
        *velocity = Velocity {
            linear: state.velocity,
            angular: state.angular_velocity,
            ..Velocity::default()
        };
        if moves && dynamic {
            let (mut body, mut shares) = (*body, Vec4::ONE);
            if let Some(wet) = buoyancy_states.get(i) {
                (shares, body.drag, body.angular_drag) =
                    (wet.shares, wet.own_drag.x, wet.own_drag.y);
                body.flags |= wet.flags;
            }
            *mobility = mobility_of(&body, state.rotation, shares, params.substep);
            mobility.share_sum = adjacency_ranges[i].share_sum;
            if !body.flags.contains(BodyFlags::CHILD) {
                velocity.linear *= body.flags.free_position_axes();
                velocity.angular *= body.flags.free_rotation_axes();
            }
        }
        *free_velocities = *velocity;
        let start = state.position + rotate(state.rotation, body.center);
        *body_deltas = BodyDelta {
            is_constrained: (mobility.share_sum > 0).into(),
            rotation: state.rotation,
            gyro_rotation: Quat::IDENTITY,
            start_center: start,
            ..BodyDelta::default()
        };
    });
}

fn mobility_of(body: &Body, rotation: Quat, shares: Vec4, substep: f32) -> SolverBody {
    let mut inverse = inverse_inertia(body, rotation);
    if body.flags.contains(BodyFlags::ALIGNS_TO_ATTRACTOR) {
        let up = rotate(rotation, Vec3::Y) * body.flags.free_rotation_axes();
        inverse = Mat3A::from_cols(up.into(), up.into(), up.into())
            .mul_diagonal_scale(up * up.dot(inverse * up));
    }
    let decay = |drag: f32| if drag >= FAR { 0.0 } else { (-(drag * substep).min(80.0)).exp() };
    SolverBody {
        inverse_mass: body.flags.free_position_axes() * (shares.truncate() / body.mass),
        inverse_inertia_diagonal: Vec3::from(inverse.diagonal()) * shares.w,
        inverse_inertia_off_diagonal: off_diagonal_of(&inverse) * shares.w,
        linear_decay: decay(body.drag),
        angular_decay: decay(body.angular_drag),
        mass: body.mass,
        gravity_scale: body.gravity_scale,
        flags: body.flags,
        ..SolverBody::default()
    }
}
