//! Ends a substep: advances each moving body's `BodyDelta` by its solved velocity, and applies
//! gyroscopic torque.
//!
//! The CPU twin of `shaders/solver/integrate_positions.wgsl`.

use glam::{Vec3, Vec3A};

use super::gyroscopic::{Figure, Spin, follow_figure_axis};
use crate::backend::cpu::common::tasks::{Items, Window};
use crate::backend::cpu::simd::motion::{Motion, MotionW, inverse_inertia_of};
use crate::backend::cpu::simd::{Lanes, QuatW, Vec3W, par_for_each_batch};
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::records::{
    Body, BodyDelta, DispatchParams, Forces, Params, SolverBody, State, Velocity,
};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let (solver_bodies, h) = (&memory.solver_bodies[..], params.substep);
    par_for_each_batch(
        Items::bodies(&memory.active, solver_bodies.len()),
        (
            Window::new(&mut memory.free_velocities),
            Window::new(&mut memory.velocities),
            Window::new(&mut memory.body_deltas),
        ),
        |i, _| !solver_bodies[i].flags.is_empty(),
        |batch, (free_velocities, velocities, deltas)| {
            let (bodies, velocity) =
                (batch.of(solver_bodies), Velocity::load(batch.of(velocities)));
            let turns = !velocity.angular.is_zero();
            let is_gyroscopic =
                turns & bodies.mask(|body| body.flags.contains(BodyFlags::GYROSCOPIC));
            let start = batch.of(deltas).load(|delta| &delta.rotation);
            let mut rotation = (QuatW::from_small_angles(velocity.angular * h) * start).normalize();
            let mut gyroscopic = None;
            if is_gyroscopic.any() {
                let free = Velocity::load(batch.of(free_velocities));
                let mut change = MotionW {
                    linear: velocity.linear - free.linear,
                    angular: velocity.angular - free.angular,
                };
                if !memory.forces.is_empty() {
                    change.angular +=
                        h * applied_acceleration(batch.of(&memory.forces), bodies, start);
                }
                let records =
                    (batch.of(&memory.bodies), batch.of(&memory.states), batch.of(deltas));
                let turned = advance_gyroscopic(records, velocity.angular, change, h);
                rotation = is_gyroscopic.select(turned.rotation, rotation);
                gyroscopic = Some((turned.gyro_rotation.to_lanes(), turned.stored.to_lanes()));
            }
            let rotation = turns.select(rotation, start).to_lanes();
            for (lane, i) in batch.items() {
                let (free, velocity, delta) =
                    (&mut free_velocities[i], &mut velocities[i], &mut deltas[i]);
                delta.overflowed |= free.overflowed | velocity.overflowed;
                delta.translation += velocity.linear * h;
                delta.angular_displacement += velocity.angular * h;
                delta.rotation = rotation[lane];
                if let Some((gyro_rotation, stored)) = &gyroscopic
                    && is_gyroscopic.lane(lane)
                {
                    delta.gyro_rotation = gyro_rotation[lane];
                    // Both change alike, as their difference must remain the constraints' effect.
                    free.angular += Vec3::from(stored[lane] - Vec3A::from(velocity.angular));
                    velocity.angular = stored[lane].into();
                }
            }
        },
    );
}

/// The angular acceleration that the user's torques give a body.
fn applied_acceleration(
    applied: Lanes<&Forces>,
    bodies: Lanes<&SolverBody>,
    rotation: QuatW,
) -> Vec3W {
    let torque = applied.load(|f| &f.torque) + applied.load(|f| &f.step_torque);
    inverse_inertia_of(bodies) * (torque + rotation.rotate(applied.load(|f| &f.relative_torque)))
}

/// A gyroscopic body at the end of the substep.
struct Turned {
    rotation: QuatW,
    gyro_rotation: QuatW,
    /// The angular velocity as it is stored.
    stored: Vec3W,
}

/// Turns a gyroscopic body. In this substep, torques have added `change.angular` to its `stored`
/// angular velocity, and constraints have added `change.linear` to its velocity.
#[inline(always)]
fn advance_gyroscopic(
    (bodies, states, deltas): (Lanes<&Body>, Lanes<&State>, Lanes<&BodyDelta>),
    stored: Vec3W,
    change: MotionW,
    h: f32,
) -> Turned {
    let (figure, gyro_rotation) = (Figure::of(bodies), deltas.load(|delta| &delta.gyro_rotation));
    let spin = Spin {
        rotation: deltas.load(|delta| &delta.rotation),
        omega: gyro_rotation.rotate(stored),
    };
    let Spin { rotation, omega } = spin.advance(gyro_rotation.rotate(change.angular), &figure, h);
    let start_axis = states.load(|state| &state.rotation).rotate(figure.axis);
    let axis = rotation.rotate(figure.axis);
    // From 0 while the body tumbles, to 1 while it spins about its figure axis like a top.
    let rate = omega.dot(axis);
    let top_weight = (4.0 * rate * rate / omega.length_squared().max(1e-30) - 2.0).clamp(0.0, 1.0);
    let support = change.linear * (top_weight / change.linear.length().max(1e-6));
    let gyro_rotation = follow_figure_axis(gyro_rotation, start_axis, axis, support);
    Turned { rotation, gyro_rotation, stored: gyro_rotation.conjugate().rotate(omega) }
}
