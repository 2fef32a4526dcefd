use glam::{Vec3, vec3};

use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::forces::ATTRACTOR_CORE;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::math::world_bounds::is_bounded;
use crate::pipeline::math::{rotate, saturate, symmetric};
use crate::pipeline::records::{
    Attractor, BodyDelta, BuoyancyState, DispatchParams, Params, Velocity,
};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let Memory {
        solver_bodies,
        body_deltas,
        forces,
        attractors,
        buoyancy_states,
        free_velocities,
        velocities,
        ..
    } = memory;
    let h = params.substep;
    par_for_each((&*solver_bodies, free_velocities, velocities), |i, (m, free, pushed)| {
        if !m.flags.contains(BodyFlags::DYNAMIC) {
            return;
        }
        let moved = &body_deltas[i];
        let start = if dispatch.substep == 0 { *free } else { *pushed };
        let (mut v, mut w) = (start.linear, start.angular);

        let mut force =
            m.mass * (m.gravity_scale * params.gravity + attraction(i, attractors, body_deltas));
        let mut torque = Vec3::ZERO;
        let mut carried = [Vec3::ZERO; 2];
        if let Some(own) = forces.get(i) {
            carried = [
                own.inherited_velocity * (1.0 - m.linear_decay),
                own.inherited_angular_velocity * (1.0 - m.angular_decay),
            ];
            force += own.force + own.step_force + rotate(moved.rotation, own.relative_force);
            torque += own.torque + own.step_torque + rotate(moved.rotation, own.relative_torque);
        }
        if let Some(wet) = buoyancy_states.get(i).filter(|_| m.flags.contains(BodyFlags::WET)) {
            carried[0] += wet.drift * (1.0 - m.linear_decay);
            if wet.volume > 0.0 {
                let (lift, righting) = buoyancy(wet, moved, dispatch.substep as f32 * h);
                let arm = wet.moment / wet.volume;
                let resistance = symmetric(wet.resistance_diagonal, wet.resistance_off_diagonal)
                    * (wet.flow - v - w.cross(arm));
                force += lift + wet.surge + resistance;
                torque += righting + wet.surge_torque + arm.cross(resistance);
                torque -= symmetric(wet.turning_diagonal, wet.turning_off_diagonal) * w;
            }
        }
        v = (v + h * m.inverse_mass * force) * m.linear_decay + carried[0];
        w = (w + h
            * (symmetric(m.inverse_inertia_diagonal, m.inverse_inertia_off_diagonal) * torque))
            * m.angular_decay
            + carried[1];
        if !is_bounded(v) || !is_bounded(w) {
            *pushed = Velocity::default();
            *free = Velocity { overflowed: 1, ..*pushed };
            return;
        }

        pushed.linear = v + (pushed.linear - free.linear);
        pushed.angular = w + (pushed.angular - free.angular);
        (free.linear, free.angular) = (v, w);
    });
}

fn attraction(body: usize, attractors: &[Attractor], body_deltas: &[BodyDelta]) -> Vec3 {
    let mut pull = Vec3::ZERO;
    for attractor in attractors {
        let (source, own) = (&body_deltas[attractor.body as usize], &body_deltas[body]);
        let toward = (source.start_center - own.start_center)
            + (source.translation - own.translation)
            + rotate(source.rotation, attractor.offset);
        let apart = toward.length();
        if attractor.body as usize != body && apart <= attractor.range {
            let r = apart.max(ATTRACTOR_CORE);
            pull += toward / r * (attractor.constant + attractor.inverse_square / (r * r));
        }
    }
    pull
}

/// The force and the torque.
fn buoyancy(wet: &BuoyancyState, moved: &BodyDelta, elapsed: f32) -> (Vec3, Vec3) {
    let sink =
        vec3(-moved.translation.y, -moved.angular_displacement.z, moved.angular_displacement.x);
    let (plane, inertia) = (wet.waterplane, wet.waterplane_inertia);
    let swollen = wet.swell * elapsed;
    let volume = wet.volume + plane.dot(sink) + swollen.x;
    let gained = vec3(
        vec3(plane.y, inertia.x, inertia.y).dot(sink),
        0.0,
        vec3(plane.z, inertia.y, inertia.z).dot(sink),
    ) + vec3(swollen.y, 0.0, swollen.z);
    let moment = (wet.moment + moved.angular_displacement.cross(wet.moment) + gained)
        * saturate(4.0 * volume / wet.volume);
    (wet.lift * volume.clamp(0.0, wet.max_volume), moment.cross(wet.lift))
}
