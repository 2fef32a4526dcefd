//! Starts a substep: applies gravity, attractors, the user's forces, the water and drag to each
//! dynamic body, and keeps the effect of the last substep's impulses as the warm start.
//!
//! The CPU twin of `shaders/forces/integrate_velocities.wgsl`, which has the equations.

use glam::{Vec3, vec3};

use super::attractors_near::attractors_near;
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::forces::ATTRACTOR_CORE_RADIUS;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::math::world_bounds::is_bounded;
use crate::pipeline::math::{rotate, saturate, symmetric};
use crate::pipeline::records::{
    Aabb, Attractor, BodyDelta, BuoyancyState, DispatchParams, Params, Velocity,
};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let Memory {
        solver_bodies,
        body_deltas,
        forces,
        attractors,
        attractor_bvh,
        buoyancy_states,
        free_velocities,
        velocities,
        ..
    } = memory;
    let h = params.substep;
    par_for_each((&*solver_bodies, free_velocities, velocities), |i, (body, free, solved)| {
        if !body.flags.contains(BodyFlags::DYNAMIC) {
            return;
        }
        let delta = &body_deltas[i];
        // Before the first substep, `solved` holds only the warm start, which has not acted yet.
        let start = if dispatch.substep == 0 { *free } else { *solved };
        let (mut linear, mut angular) = (start.linear, start.angular);

        let pull = attraction(i, attractors, attractor_bvh, body_deltas);
        let mut force = body.mass * (body.gravity_scale * params.gravity + pull);
        let mut torque = Vec3::ZERO;
        // Drag slows a body to a target velocity, such as its parent's. Each offset is
        // target · (1 − decay).
        let (mut linear_drag_offset, mut angular_drag_offset) = (Vec3::ZERO, Vec3::ZERO);
        if let Some(applied) = forces.get(i) {
            linear_drag_offset = applied.inherited_velocity * (1.0 - body.linear_decay);
            angular_drag_offset = applied.inherited_angular_velocity * (1.0 - body.angular_decay);
            force +=
                applied.force + applied.step_force + rotate(delta.rotation, applied.relative_force);
            torque += applied.torque
                + applied.step_torque
                + rotate(delta.rotation, applied.relative_torque);
        }
        if let Some(buoyancy) =
            buoyancy_states.get(i).filter(|_| body.flags.contains(BodyFlags::WET))
        {
            linear_drag_offset += buoyancy.drag_target * (1.0 - body.linear_decay);
            if buoyancy.volume > 0.0 {
                let (lift_force, lift_torque) =
                    hydrostatic_lift(buoyancy, delta, dispatch.substep as f32 * h);
                // The resistance acts at the centre of buoyancy.
                let arm = buoyancy.moment / buoyancy.volume;
                let resistance =
                    symmetric(buoyancy.resistance_diagonal, buoyancy.resistance_off_diagonal)
                        * (buoyancy.water_velocity - linear - angular.cross(arm));
                force += lift_force + buoyancy.wave_force + resistance;
                torque += lift_torque + buoyancy.wave_torque + arm.cross(resistance);
                torque -= symmetric(
                    buoyancy.angular_resistance_diagonal,
                    buoyancy.angular_resistance_off_diagonal,
                ) * angular;
            }
        }
        linear = (linear + h * body.inverse_mass * force) * body.linear_decay + linear_drag_offset;
        angular = (angular
            + h * (symmetric(body.inverse_inertia_diagonal, body.inverse_inertia_off_diagonal)
                * torque))
            * body.angular_decay
            + angular_drag_offset;
        if !is_bounded(linear) || !is_bounded(angular) {
            // Stop the body before its contacts can pass that speed to others.
            *solved = Velocity::default();
            *free = Velocity { overflowed: 1, ..*solved };
            return;
        }

        solved.linear = linear + (solved.linear - free.linear);
        solved.angular = angular + (solved.angular - free.angular);
        (free.linear, free.angular) = (linear, angular);
    });
}

/// The acceleration that all attractors give the body, in m/s².
fn attraction(
    body: usize,
    attractors: &[Attractor],
    bvh: &[Aabb],
    body_deltas: &[BodyDelta],
) -> Vec3 {
    let mut acceleration = Vec3::ZERO;
    let delta = &body_deltas[body];
    for attractor in attractors_near(delta.start_center + delta.translation, attractors, bvh) {
        let source = &body_deltas[attractor.body as usize];
        let to_attractor = (source.start_center - delta.start_center)
            + (source.translation - delta.translation)
            + rotate(source.rotation, attractor.offset);
        let dist = to_attractor.length();
        if attractor.body as usize != body && dist <= attractor.range {
            let r = dist.max(ATTRACTOR_CORE_RADIUS);
            acceleration +=
                to_attractor / r * (attractor.constant + attractor.inverse_square / (r * r));
        }
    }
    acceleration
}

/// The buoyant force and torque, `elapsed` seconds into the step. The displacement of the step's
/// start is updated to first order, for the motion of the body and of the surface since then.
fn hydrostatic_lift(buoyancy: &BuoyancyState, delta: &BodyDelta, elapsed: f32) -> (Vec3, Vec3) {
    // The point (x, z) of the waterplane has sunk by sink · (1, x, z).
    let sink =
        vec3(-delta.translation.y, -delta.angular_displacement.z, delta.angular_displacement.x);
    let (waterplane, inertia) = (buoyancy.waterplane, buoyancy.waterplane_inertia);
    let from_waves = buoyancy.displacement_rate * elapsed;
    let volume = buoyancy.volume + waterplane.dot(sink) + from_waves.x;
    let moment_change = vec3(
        vec3(waterplane.y, inertia.x, inertia.y).dot(sink),
        0.0,
        vec3(waterplane.z, inertia.y, inertia.z).dot(sink),
    ) + vec3(from_waves.y, 0.0, from_waves.z);
    // The moment fades out as the last quarter of the volume leaves the water.
    let moment =
        (buoyancy.moment + delta.angular_displacement.cross(buoyancy.moment) + moment_change)
            * saturate(4.0 * volume / buoyancy.volume);
    (
        buoyancy.force_per_volume * volume.clamp(0.0, buoyancy.max_volume),
        moment.cross(buoyancy.force_per_volume),
    )
}
