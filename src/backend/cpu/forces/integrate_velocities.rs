//! Starts a substep: applies gravity, attractors, the user's forces, water, air and drag to each
//! dynamic body, and keeps the effect of the last substep's impulses as the warm start.
//!
//! The CPU twin of `shaders/forces/integrate_velocities.wgsl`, which has the equations.

use glam::Vec3;

use super::attractors_near::attractors_near;
use crate::backend::cpu::common::tasks::{Items, Window};
use crate::backend::cpu::simd::motion::{
    Motion, MotionW, gravity_of, inverse_inertia_of, inverse_masses_of,
};
use crate::backend::cpu::simd::{
    Batch, FloatW, LANES, Lanes, MaskW, Mat3W, Vec3W, par_for_each_batch, vec3w,
};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::forces::ATTRACTOR_CORE_RADIUS;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::math::rotate;
use crate::pipeline::records::{BodyDelta, BuoyancyState, DispatchParams, Params, Velocity};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let mut free_velocities = std::mem::take(&mut memory.free_velocities);
    let mut velocities = std::mem::take(&mut memory.velocities);
    par_for_each_batch(
        Items::bodies(&memory.active, velocities.len()),
        (Window::new(&mut free_velocities), Window::new(&mut velocities)),
        |i, _| memory.solver_bodies[i].flags.contains(BodyFlags::DYNAMIC),
        |batch, (free_velocities, velocities)| {
            let free = Velocity::load(batch.of(free_velocities));
            let solved = Velocity::load(batch.of(velocities));
            // Before the first substep, `solved` holds only the warm start, which has not acted yet.
            let start = if dispatch.substep == 0 { free } else { solved };
            let MotionW { linear, angular } = accelerate(batch, start, memory, params, dispatch);
            let is_bounded = linear.is_bounded() & angular.is_bounded();

            let solved_linear = (linear + (solved.linear - free.linear)).to_lanes();
            let solved_angular = (angular + (solved.angular - free.angular)).to_lanes();
            let (linear, angular) = (linear.to_lanes(), angular.to_lanes());
            for (lane, i) in batch.items() {
                let (free, solved) = (&mut free_velocities[i], &mut velocities[i]);
                if is_bounded.lane(lane) {
                    (free.linear, free.angular) = (linear[lane].into(), angular[lane].into());
                    solved.linear = solved_linear[lane].into();
                    solved.angular = solved_angular[lane].into();
                } else {
                    // Stop the body before its contacts can pass that speed to others.
                    *solved = Velocity::default();
                    *free = Velocity { overflowed: 1, ..*solved };
                }
            }
        },
    );
    (memory.free_velocities, memory.velocities) = (free_velocities, velocities);
}

/// The velocities that the bodies reach from `start` in this substep, without their constraints.
#[inline(always)]
fn accelerate(
    batch: &Batch,
    start: MotionW,
    memory: &Memory,
    params: &Params,
    dispatch: &DispatchParams,
) -> MotionW {
    let Memory { attractors, body_deltas, .. } = memory;
    let (bodies, h) = (batch.of(&memory.solver_bodies), params.substep);
    let linear_decay = bodies.load(|body| &body.linear_decay);
    let angular_decay = bodies.load(|body| &body.angular_decay);
    let gravity = gravity_of(batch.items().map(|(lane, i)| (lane, i as u32)), memory.worlds());
    let mut acceleration = bodies.load(|body| &body.gravity_scale) * gravity;
    if !attractors.is_empty() {
        let mut pulls = [Vec3::ZERO; LANES];
        for (lane, i) in batch.items() {
            pulls[lane] = attraction(i, memory);
        }
        acceleration += Vec3W::from_fn(|lane| pulls[lane]);
    }
    let (mut force, mut torque) = (bodies.load(|body| &body.mass) * acceleration, Vec3W::ZERO);
    // Drag slows a body to a target velocity, such as its parent's. Each offset is
    // target · (1 − decay).
    let (mut linear_offset, mut angular_offset) = (Vec3W::ZERO, Vec3W::ZERO);
    if !memory.forces.is_empty() {
        let applied = batch.of(&memory.forces);
        let rotation = batch.of(body_deltas).load(|delta| &delta.rotation);
        linear_offset = applied.load(|f| &f.inherited_velocity) * (1.0 - linear_decay);
        angular_offset = applied.load(|f| &f.inherited_angular_velocity) * (1.0 - angular_decay);
        force += applied.load(|f| &f.force)
            + applied.load(|f| &f.step_force)
            + rotation.rotate(applied.load(|f| &f.relative_force));
        torque += applied.load(|f| &f.torque)
            + applied.load(|f| &f.step_torque)
            + rotation.rotate(applied.load(|f| &f.relative_torque));
    }
    let is_wet = bodies.mask(|body| body.flags.intersects(BodyFlags::WET | BodyFlags::IN_FLOW));
    if !memory.buoyancy_states.is_empty() && is_wet.any() {
        let buoyancy = batch.of(&memory.buoyancy_states);
        let drag_offset = buoyancy.load(|b| &b.drag_target) * (1.0 - linear_decay);
        linear_offset = is_wet.select(linear_offset + drag_offset, linear_offset);
        let is_in_flow = bodies.mask(|body| body.flags.contains(BodyFlags::IN_FLOW));
        let floats = is_wet & buoyancy.load(|b| &b.volume).gt(0.0) | is_in_flow;
        let delta = BodyDelta::load(batch.of(body_deltas));
        let (lift, lift_torque) = hydrostatic_lift(buoyancy, delta, dispatch.substep as f32 * h);
        let (flow, flow_torque) = flow_forces(buoyancy, is_in_flow, start);
        force = floats.select(force + (lift + flow), force);
        torque = floats.select(torque + (lift_torque + flow_torque), torque);
    }
    let linear = start.linear + inverse_masses_of(bodies) * FloatW::from(h) * force;
    let angular = start.angular + h * (inverse_inertia_of(bodies) * torque);
    MotionW {
        linear: linear * linear_decay + linear_offset,
        angular: angular * angular_decay + angular_offset,
    }
}

/// The force and the torque of the flow, and of its resistance to this `velocity`.
#[inline(always)]
fn flow_forces(
    buoyancy: Lanes<&BuoyancyState>,
    is_in_flow: MaskW,
    velocity: MotionW,
) -> (Vec3W, Vec3W) {
    // Simple water resists at the centre of buoyancy.
    let center = buoyancy.load(|b| &b.moment) / buoyancy.load(|b| &b.volume).max(1e-30);
    let arm = is_in_flow.select(Vec3W::ZERO, center);
    let flow = buoyancy.load(|b| &b.water_velocity) - velocity.linear - velocity.angular.cross(arm);
    let resistance = Mat3W::symmetric(
        buoyancy.load(|b| &b.resistance_diagonal),
        buoyancy.load(|b| &b.resistance_off_diagonal),
    ) * flow;
    let angular_resistance = Mat3W::symmetric(
        buoyancy.load(|b| &b.angular_resistance_diagonal),
        buoyancy.load(|b| &b.angular_resistance_off_diagonal),
    ) * velocity.angular;
    (
        buoyancy.load(|b| &b.flow_force) + resistance,
        buoyancy.load(|b| &b.flow_torque) + arm.cross(resistance) - angular_resistance,
    )
}

/// The acceleration that all attractors give the body, in m/s².
fn attraction(body: usize, memory: &Memory) -> Vec3 {
    let Memory { attractors, attractor_bvh, body_deltas, .. } = memory;
    let mut acceleration = Vec3::ZERO;
    let (delta, world) = (&body_deltas[body], memory.worlds().of(body as u32));
    let center = delta.start_center + delta.translation;
    for attractor in attractors_near(center, world, attractors, attractor_bvh) {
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
#[inline(always)]
fn hydrostatic_lift(
    buoyancy: Lanes<&BuoyancyState>,
    delta: MotionW,
    elapsed: f32,
) -> (Vec3W, Vec3W) {
    // The point (x, z) of the waterplane has sunk by sink · (1, x, z).
    let sink = vec3w(-delta.linear.y, -delta.angular.z, delta.angular.x);
    let waterplane = buoyancy.load(|b| &b.waterplane);
    let inertia = buoyancy.load(|b| &b.waterplane_inertia);
    let (start_volume, start_moment) = (buoyancy.load(|b| &b.volume), buoyancy.load(|b| &b.moment));
    let from_waves = buoyancy.load(|b| &b.displacement_rate) * elapsed;
    let volume = start_volume + waterplane.dot(sink) + from_waves.x;
    let moment_change = vec3w(
        vec3w(waterplane.y, inertia.x, inertia.y).dot(sink) + from_waves.y,
        FloatW::ZERO,
        vec3w(waterplane.z, inertia.y, inertia.z).dot(sink) + from_waves.z,
    );
    // The moment fades out as the last quarter of the volume leaves the water.
    let moment = (start_moment + delta.angular.cross(start_moment) + moment_change)
        * (4.0 * volume / start_volume.max(1e-30)).clamp(0.0, 1.0);
    let force_per_volume = buoyancy.load(|b| &b.force_per_volume);
    (
        force_per_volume * volume.clamp(0.0, buoyancy.load(|b| &b.max_volume)),
        moment.cross(force_per_volume),
    )
}
