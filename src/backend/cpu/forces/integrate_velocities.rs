use glam::{Vec3, vec3};

use crate::pipeline::math::world_bounds::is_tame;
use crate::pipeline::math::vectors::{rotate, saturate, symmetric};
use crate::backend::cpu::{each, has};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::{ATTRACTOR_CORE, DYNAMIC, WET};
use crate::pipeline::records::{Attractor, Call, Immersion, Params, Progress, Velocity};

pub fn run(memory: &mut Memory, params: &Params, call: &Call) {
    let Memory {
        mobilities, progress, forces, attractors, immersions, unhindered, velocities, ..
    } = memory;
    let h = params.substep;
    each((&*mobilities, unhindered, velocities), |i, (m, free, pushed)| {
        if !has(m.flags, DYNAMIC) {
            return;
        }
        let moved = &progress[i];
        let start = if call.substep == 0 { *free } else { *pushed };
        let (mut v, mut w) = (start.linear, start.angular);

        let mut force =
            m.mass * (m.gravity_scale * params.gravity + attraction(i, attractors, progress));
        let mut torque = Vec3::ZERO;
        let mut carried = [Vec3::ZERO; 2];
        if let Some(own) = forces.get(i) {
            carried = [
                own.carry_velocity * (1.0 - m.linear_decay),
                own.carry_spin * (1.0 - m.angular_decay),
            ];
            force += own.force + own.step_force + rotate(moved.rotation, own.relative_force);
            torque += own.torque + own.step_torque + rotate(moved.rotation, own.relative_torque);
        }
        if let Some(wet) = immersions.get(i).filter(|_| has(m.flags, WET)) {
            carried[0] += wet.drift * (1.0 - m.linear_decay);
            if wet.volume > 0.0 {
                let (lift, righting) = buoyancy(wet, moved, call.substep as f32 * h);
                let arm = wet.moment / wet.volume;
                let resistance = symmetric(wet.resistance_diagonal, wet.resistance_off_diagonal)
                    * (wet.flow - v - w.cross(arm));
                force += lift + wet.surge + resistance;
                torque += righting + wet.surge_torque + arm.cross(resistance);
                torque -= symmetric(wet.turning_diagonal, wet.turning_off_diagonal) * w;
            }
        }
        v = (v + h * m.inverse_mass * force) * m.linear_decay + carried[0];
        w = (w + h * (symmetric(m.diagonal, m.off_diagonal) * torque)) * m.angular_decay
            + carried[1];
        if !is_tame(v) || !is_tame(w) {
            *pushed = Velocity::default();
            *free = Velocity { has_run_away: 1, ..*pushed };
            return;
        }

        pushed.linear = v + (pushed.linear - free.linear);
        pushed.angular = w + (pushed.angular - free.angular);
        (free.linear, free.angular) = (v, w);
    });
}

fn attraction(body: usize, attractors: &[Attractor], progress: &[Progress]) -> Vec3 {
    let mut pull = Vec3::ZERO;
    for attractor in attractors {
        let (source, own) = (&progress[attractor.body as usize], &progress[body]);
        let toward = (source.start - own.start)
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
fn buoyancy(wet: &Immersion, moved: &Progress, elapsed: f32) -> (Vec3, Vec3) {
    let sink = vec3(-moved.translation.y, -moved.turn.z, moved.turn.x);
    let (plane, inertia) = (wet.waterplane, wet.waterplane_inertia);
    let swollen = wet.swell * elapsed;
    let volume = wet.volume + plane.dot(sink) + swollen.x;
    let gained = vec3(
        vec3(plane.y, inertia.x, inertia.y).dot(sink),
        0.0,
        vec3(plane.z, inertia.y, inertia.z).dot(sink),
    ) + vec3(swollen.y, 0.0, swollen.z);
    let moment =
        (wet.moment + moved.turn.cross(wet.moment) + gained) * saturate(4.0 * volume / wet.volume);
    (wet.lift * volume.clamp(0.0, wet.most_volume), moment.cross(wet.lift))
}
