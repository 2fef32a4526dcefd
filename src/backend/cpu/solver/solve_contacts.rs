//! The first half of a Jacobi iteration: every contact constraint reads the same velocities and
//! updates its own normal and friction impulses, with Chebyshev acceleration.
//!
//! The CPU twin of `shaders/solver/solve_contacts.wgsl`, which has the equations.

use glam::{Mat3A, Vec2, Vec3A, Vec3Swizzles, Vec4, vec2};
use rayon::slice::ParallelSliceMut;

use super::contact_rows::{Jacobian, RowValues, points_to_rows, pushed_points, rows_to_points};
use super::effort::{Subsets, softness_of};
use super::moving_supports::slip_bias;
use crate::backend::cpu::common::par_for_each_in;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::solver::PUSH_OUT_RATE;
use crate::pipeline::flags::ContactFlags;
use crate::pipeline::math::{masked, symmetric};
use crate::pipeline::records::{ContactConstraint, ContactImpulse, DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let Memory {
        contact_constraints,
        velocities,
        body_deltas,
        states,
        contact_biases,
        contact_impulses,
        world_impulses,
        ..
    } = memory;
    let slot = dispatch.slot as usize;
    let softness = softness_of(params.iterations, params);
    let accelerated = Iteration::new(dispatch.momentum, dispatch.gain).with_softness(softness);
    let plain = Iteration::new(0.0, 1.0).with_softness(softness);
    par_for_each_in(
        (
            &contact_constraints[..memory.status[0].contact_count as usize],
            contact_biases,
            contact_impulses.par_chunks_exact_mut(2),
            world_impulses,
        ),
        Subsets::of(&memory.hard_items, &memory.status[0], dispatch).contacts,
        |_, (contact, stored, impulses, world_impulse)| {
            if dispatch.iteration >= contact.iterations {
                return;
            }
            let jacobian = Jacobian::of(contact);
            // An isolated contact converges faster without acceleration.
            let is_isolated = contact.flags.contains(ContactFlags::ISOLATED);
            let mut iteration = if is_isolated { plain } else { accelerated };
            if contact.iterations != params.iterations {
                iteration = iteration.with_softness(softness_of(contact.iterations, params));
            }
            // The two records hold the last two iterations' impulses. The older one is overwritten.
            let (latest, older) = (&impulses[1 - slot], &impulses[slot]);
            let (mut normal_impulse, mut friction_impulse) =
                (latest.normal, Vec3A::from(latest.friction));
            if dispatch.iteration == 0 {
                // A substep begins. It is warm started from the result of the substep before.
                let separation = contact.separation
                    + rows_to_points(
                        contact.u,
                        contact.v,
                        jacobian.relative_motion(contact, body_deltas).normal,
                    );
                stored.bias = contact_bias(separation, contact.max_push_out_speed, params.substep);
                stored.slip_bias =
                    slip_bias(contact, velocities, body_deltas, states, dispatch.substep, params);
                if dispatch.substep > 0 {
                    stored.prior_impulse += normal_impulse.element_sum();
                    stored.pushed_points |= pushed_points(normal_impulse);
                }
            } else {
                normal_impulse += iteration.momentum * (normal_impulse - older.normal);
                friction_impulse +=
                    iteration.momentum * (friction_impulse - Vec3A::from(older.friction));
            }
            let mut velocity = jacobian.relative_motion(contact, velocities);
            velocity.friction += Vec3A::from((stored.slip_bias, 0.0));
            let (normal_impulse, friction_impulse) = iteration.solve_contact(
                contact,
                stored.bias,
                normal_impulse,
                friction_impulse,
                velocity,
            );
            impulses[slot] = ContactImpulse {
                normal: normal_impulse,
                friction: friction_impulse.into(),
                spare: 0.0,
            };
            *world_impulse = jacobian.to_world_impulse(
                points_to_rows(contact.u, contact.v, normal_impulse),
                friction_impulse,
            );
        },
    );
}

/// The velocity bias of each point, in m/s. A speculative point may close its gap within the
/// substep, and an overlap is pushed out at a limited speed.
fn contact_bias(separation: Vec4, max_push_out_speed: f32, substep: f32) -> Vec4 {
    let push_out = (PUSH_OUT_RATE * separation).max(Vec4::splat(-max_push_out_speed));
    Vec4::select(separation.cmpgt(Vec4::ZERO), separation / substep, push_out)
}

/// The coefficients of one Jacobi iteration.
#[derive(Clone, Copy)]
struct Iteration {
    /// Chebyshev's μ.
    momentum: f32,
    /// Chebyshev's α.
    gain: f32,
    inverse_gain: f32,
    /// σ: a point's compliance times its effective mass.
    softness: f32,
    /// 1 / (1 / α + σ)
    normal_gain: f32,
}

impl Iteration {
    /// For a rigid contact.
    fn new(momentum: f32, gain: f32) -> Self {
        Self { momentum, gain, inverse_gain: 1.0 / gain, softness: 0.0, normal_gain: gain }
    }

    #[inline]
    fn with_softness(&self, softness: f32) -> Self {
        Self { softness, normal_gain: 1.0 / (self.inverse_gain + softness), ..*self }
    }

    /// Updates one constraint's impulses in sequence: normal, twist, tangent, twist and normal.
    /// Returns the new normal and friction impulses.
    #[inline]
    fn solve_contact(
        &self,
        contact: &ContactConstraint,
        bias: Vec4,
        old_normal: Vec4,
        old_friction: Vec3A,
        velocity: RowValues,
    ) -> (Vec4, Vec3A) {
        let RowValues { normal: mut normal_velocity, friction: mut friction_velocity } = velocity;
        let k_coupling = Mat3A::from_cols(
            contact.k_tangent_normal.into(),
            contact.k_bitangent_normal.into(),
            contact.k_twist_normal.into(),
        );

        let normal_impulse = self.solve_normals(contact, bias, old_normal, normal_velocity);
        let normal_change =
            points_to_rows(contact.u, contact.v, normal_impulse - old_normal) * self.inverse_gain;
        normal_velocity +=
            symmetric(contact.k_normal_diagonal, contact.k_normal_off_diagonal) * normal_change;
        friction_velocity += k_coupling.transpose() * normal_change;

        let friction = vec2(contact.tangent_friction, contact.bitangent_friction);
        let max_twist = 0.5
            * friction.element_sum()
            * normal_impulse.dot((contact.u * contact.u + contact.v * contact.v).sqrt());
        let solve_twist = |velocity: f32| {
            (old_friction.z - self.gain * contact.twist_mass * velocity)
                .max(-max_twist)
                .min(max_twist)
        };
        let k_slip_twist = vec2(contact.k_tangent_twist, contact.k_bitangent_twist);
        let twist_change = (solve_twist(friction_velocity.z) - old_friction.z) * self.inverse_gain;
        let slip = friction_velocity.xy() + k_slip_twist * twist_change;

        let unclamped = old_friction.xy() - self.gain * contact.tangent_mass * slip;
        let tangent_impulse = clamp_friction(unclamped, friction, normal_impulse.element_sum());
        let tangent_change = (tangent_impulse - old_friction.xy()) * self.inverse_gain;
        let twist_impulse = solve_twist(friction_velocity.z + k_slip_twist.dot(tangent_change));
        let friction_impulse = Vec3A::from((tangent_impulse, twist_impulse));
        normal_velocity += k_coupling * ((friction_impulse - old_friction) * self.inverse_gain);

        (self.solve_normals(contact, bias, normal_impulse, normal_velocity), friction_impulse)
    }

    /// Updates the normal impulses of all four points at once.
    #[inline]
    fn solve_normals(
        &self,
        contact: &ContactConstraint,
        bias: Vec4,
        impulse: Vec4,
        normal_velocity: Vec3A,
    ) -> Vec4 {
        let error =
            (rows_to_points(contact.u, contact.v, normal_velocity) + bias).min(Vec4::splat(1e9));
        let unclamped =
            impulse - (error * contact.normal_mass + self.softness * impulse) * self.normal_gain;
        masked(contact.normal_mass.cmpgt(Vec4::ZERO), unclamped.max(Vec4::ZERO))
    }
}

/// Projects a tangent impulse onto the friction cone: the nearest point of the disc, or for
/// anisotropic friction the ellipse, whose radii are `friction` × `normal_impulse`.
#[inline]
fn clamp_friction(impulse: Vec2, friction: Vec2, normal_impulse: f32) -> Vec2 {
    let magnitude = impulse.length();
    if friction.x == friction.y {
        return impulse * (friction.x * normal_impulse / magnitude.max(1e-18)).min(1.0);
    }
    // Newton's method finds the Lagrange multiplier τ of the nearest point in the ellipse.
    let r = friction.max(Vec2::splat(1e-4));
    let x = impulse / normal_impulse.max(1e-4 * magnitude).max(1e-18);
    let mut tau = (r * (x.abs() - r)).max_element().max(0.0);
    for _ in 0..4 {
        let y = r * x / (r * r + tau);
        tau += (y.length() - 1.0).max(0.0) * y.dot(y) / y.dot(y / (r * r + tau)).max(1e-18);
    }
    let y = r * x / (r * r + tau);
    normal_impulse * r * y / y.length().max(1.0)
}
