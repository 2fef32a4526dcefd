//! One Jacobi iteration over the wheels: the suspension spring, the bump stop, and forward and
//! sideways friction. The twin of `shaders/links/vehicle/solve_wheels.wgsl`, which explains the
//! tyre model.

use std::f32::consts::TAU;

use glam::{FloatExt, Mat3, Vec4, vec2};

use super::contact_patch::ContactPatch;
use crate::backend::cpu::links::parallel::par_for_each_wheel;
use crate::backend::cpu::links::soft_constraint::{
    chebyshev_coefficients, hard_limit_row, solve_row, spring_row,
};
use crate::backend::cpu::solver::effort::Subsets;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::links::MIN_SLIP_SPEED;
use crate::pipeline::constants::solver::MAX_PUSH_OUT_SPEED;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::math::{saturate, symmetric};
use crate::pipeline::records::{
    BodyDelta, DispatchParams, LinkConstraint, Params, Velocity, Wheel, WheelContact, WorldImpulse,
};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let Memory {
        joints,
        wheels,
        link_constraints,
        solver_bodies,
        body_deltas,
        velocities,
        wheel_contacts,
        world_impulses,
        ..
    } = memory;
    let solver = WheelSolver { body_deltas, velocities, params, dispatch };
    let subset = Subsets::of(&memory.hard_items, &memory.status[0], dispatch).links;
    let (first, links) = (joints.len(), link_constraints);
    par_for_each_wheel(wheel_contacts, first, links, subset, world_impulses, |i, link, contact| {
        let wheel = &wheels[i];
        if dispatch.iteration >= link.iterations {
            return None;
        }
        let impulse = (link.constraint != NONE).then(|| solver.solve_wheel(wheel, contact, link));
        // The last iteration of a substep integrates the wheel's own rotation, in the air too.
        if wheel.serial != 0 && dispatch.iteration + 1 == link.iterations {
            let is_awake = solver_bodies[wheel.body as usize].flags.contains(BodyFlags::DYNAMIC);
            contact.angular_velocity = if is_awake {
                solver.momentum_after(wheel, contact, contact.impulse.z) / wheel.inertia
            } else {
                0.0
            };
            contact.revolutions += contact.angular_velocity * params.substep / TAU;
            contact.revolutions -= contact.revolutions.round_ties_even();
        }
        impulse
    });
}

/// The inputs that all wheels share in one iteration.
struct WheelSolver<'a> {
    body_deltas: &'a [BodyDelta],
    velocities: &'a [Velocity],
    params: &'a Params,
    dispatch: &'a DispatchParams,
}

impl WheelSolver<'_> {
    /// The wheel's angular momentum after a substep of the motor, forward friction and the brake.
    fn momentum_after(&self, wheel: &Wheel, contact: &WheelContact, friction_impulse: f32) -> f32 {
        let h = self.params.substep;
        let free_momentum = wheel.inertia * contact.angular_velocity + h * wheel.motor_torque;
        let momentum = free_momentum - wheel.radius * friction_impulse;
        momentum - momentum.clamp(-h * wheel.brake_torque, h * wheel.brake_torque)
    }

    fn solve_wheel(
        &self,
        wheel: &Wheel,
        contact: &mut WheelContact,
        link: &LinkConstraint,
    ) -> WorldImpulse {
        let tyre = ContactPatch::new(wheel, contact, self.body_deltas);
        // Along the normal (x), forward (y) and sideways (z).
        let mut velocity = tyre
            .relative_motion(|body| (self.velocities[body].linear, self.velocities[body].angular));
        let speed = velocity.y.abs();
        if self.dispatch.iteration == 0 {
            let sliding_velocity =
                vec2(wheel.radius * contact.angular_velocity - velocity.y, velocity.z);
            contact.slip = sliding_velocity / speed.max(MIN_SLIP_SPEED);
        }
        let (momentum, gain) = chebyshev_coefficients(link, self.dispatch);
        let k = Mat3::from(symmetric(contact.k_diagonal, contact.k_off_diagonal)) * (1.0 / gain);
        let start = contact.impulse + momentum * (contact.impulse - contact.previous_impulse);

        // The ray is cast once in a step, so the suspension follows the bodies' motion since.
        let displacement = tyre.relative_motion(|body| {
            (self.body_deltas[body].translation, self.body_deltas[body].angular_displacement)
        });
        let extension = contact.distance - wheel.radius + displacement.x;
        let (gains, h) = (vec2(wheel.stiffness, wheel.damper), self.params.substep);
        let spring = spring_row(gains, extension - wheel.rest_length, 0.0, contact.k_diagonal.x, h);
        let bump_stop = hard_limit_row(extension, contact.k_diagonal.x, link, self.params)
            .max(vec2(-MAX_PUSH_OUT_SPEED, 0.0));
        let mut impulse = start;
        for (n, row) in [spring, bump_stop].into_iter().enumerate() {
            impulse[n] = solve_row(row.to_array(), impulse[n], velocity.x, k.x_axis.x).max(0.0);
            velocity += k.x_axis * (impulse[n] - start[n]);
        }
        let normal_impulse = impulse.x + impulse.y;

        // Forward friction is first solved as if the brake locked the wheel. What the brake cannot
        // hold then turns the wheel.
        let (softness, max_impulse) =
            friction_row(wheel.forward_curve, contact.slip.x, speed, normal_impulse);
        let locked_impulse = (impulse.z * k.y_axis.y - velocity.y) / (k.y_axis.y + softness);
        let rim_momentum = wheel.radius * self.momentum_after(wheel, contact, locked_impulse);
        let rolling_impulse =
            rim_momentum / (wheel.inertia * (k.y_axis.y + softness) + wheel.radius * wheel.radius);
        impulse.z = (locked_impulse + rolling_impulse).max(-max_impulse).min(max_impulse);
        velocity += k.y_axis * (impulse.z - start.z);

        let (softness, max_impulse) =
            friction_row(wheel.sideways_curve, contact.slip.y, speed, normal_impulse);
        let sideways_impulse = (impulse.w * k.z_axis.z - velocity.z) / (k.z_axis.z + softness);
        impulse.w = sideways_impulse.max(-max_impulse).min(max_impulse);

        contact.previous_impulse = contact.impulse;
        contact.impulse = impulse;
        tyre.world_impulse(impulse)
    }
}

/// A friction row's softness (the sliding speed per unit of impulse), and its maximum impulse.
fn friction_row(curve: Vec4, slip: f32, speed: f32, normal_impulse: f32) -> (f32, f32) {
    // Smoothstep from the extremum to the asymptote.
    let t = saturate((slip.abs() - curve.x) / (curve.z - curve.x));
    let friction = curve.y.lerp(curve.w, t * t * (3.0 - 2.0 * t));
    (curve.x * speed / (curve.y * normal_impulse).max(1e-9), friction * normal_impulse)
}
