//! The first half of a Jacobi iteration: every contact constraint reads the same velocities and
//! updates its own normal and friction impulses, with Chebyshev acceleration.
//!
//! The CPU twin of `shaders/solver/solve_contacts.wgsl`, which has the equations.

use super::contact_rows::{Contacts, Jacobian, RowValues, k_normal_of, motions_of, pushed_points};
use super::effort::{Subsets, softness_of};
use super::moving_supports::Supports;
use crate::backend::cpu::common::tasks::{Items, Window};
use crate::backend::cpu::simd::{FloatW, Mat3W, Vec2W, Vec3W, Vec4W, par_for_each_batch, vec2w};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::solver::PUSH_OUT_RATE;
use crate::pipeline::flags::ContactFlags;
use crate::pipeline::records::{ContactImpulse, DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    match dispatch.iteration {
        0 => solve::<true>(memory, params, dispatch),
        _ => solve::<false>(memory, params, dispatch),
    }
}

fn solve<const BEGINS_SUBSTEP: bool>(
    memory: &mut Memory,
    params: &Params,
    dispatch: &DispatchParams,
) {
    let (constraints, velocities) = (&memory.contact_constraints[..], &memory.velocities[..]);
    let (body_deltas, states) = (&memory.body_deltas[..], &memory.states[..]);
    let status = &memory.status[0];
    // The two records hold the last two iterations' impulses. The older one is overwritten.
    let slot = dispatch.slot as usize % 2;
    par_for_each_batch(
        Items::subset_or_all(
            Subsets::of(&memory.hard_items, status, dispatch).contacts,
            status.contact_count as usize,
        ),
        (
            Window::new(&mut memory.contact_biases),
            Window::new(memory.contact_impulses.as_chunks_mut::<2>().0),
            Window::new(&mut memory.world_impulses),
        ),
        |i, _| dispatch.is_extra == 0 || dispatch.iteration < constraints[i].iterations,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |batch, (biases, impulses, world_impulses)| {
            let contacts = batch.of(constraints);
            let jacobian = Jacobian::of(contacts);
            let iteration = Iteration::new(contacts, &jacobian, params, dispatch);
            let body_velocities = motions_of(contacts, velocities);
            let mut velocity = jacobian.relative_motion(body_velocities);
            let latest = batch.of(impulses).map(|pair| &pair[1 - slot]);
            let (mut normal, mut friction) =
                (latest.load(|p| &p.normal), latest.load(|p| &p.friction));
            let (bias, slip_bias);
            if BEGINS_SUBSTEP {
                // It is warm started from the result of the substep before.
                let deltas @ [delta_a, delta_b] = motions_of(contacts, body_deltas);
                let separation = contacts.load(|c| &c.separation)
                    + jacobian.rows_to_points(jacobian.relative_motion(deltas).normal);
                bias = contact_bias(separation, contacts.load(|c| &c.max_push_out_speed), params);
                let supports = Supports { contacts, jacobian: &jacobian, body_deltas, params };
                let shift = delta_b.linear - delta_a.linear;
                slip_bias = supports.slip_bias(body_velocities, shift, states, dispatch.substep);

                let (bias, slip_bias) = (bias.to_lanes(), slip_bias.to_lanes());
                for (lane, i) in batch.items() {
                    let stored = &mut biases[i];
                    (stored.bias, stored.slip_bias) = (bias[lane], slip_bias[lane]);
                    if dispatch.substep > 0 {
                        stored.prior_impulse += latest.0[lane].normal.element_sum();
                        stored.prior_friction += latest.0[lane].friction.truncate();
                        stored.pushed_points |= pushed_points(latest.0[lane].normal);
                    }
                }
            } else {
                let (older, stored) =
                    (batch.of(impulses).map(|pair| &pair[slot]), batch.of(biases));
                normal += iteration.momentum * (normal - older.load(|p| &p.normal));
                friction += iteration.momentum * (friction - older.load(|p| &p.friction));
                (bias, slip_bias) = (stored.load(|b| &b.bias), stored.load(|b| &b.slip_bias));
            }
            velocity.friction = (velocity.friction.xy() + slip_bias).extend(velocity.friction.z);
            let (normal, friction) = iteration.solve_contact(bias, normal, friction, velocity);

            let world_impulse = jacobian.to_world_impulse(normal, friction);
            let (normal, friction) = (normal.to_lanes(), friction.extend(FloatW::ZERO).to_lanes());
            for (lane, i) in batch.items() {
                impulses[i][slot] =
                    bytemuck::cast::<_, ContactImpulse>([normal[lane], friction[lane]]);
            }
            world_impulse.store(batch, |i, impulse| world_impulses[i] = impulse);
        },
    );
}

/// The velocity bias of each point, in m/s. A speculative point may close its gap within the
/// substep, and an overlap is pushed out at a limited speed.
#[inline(always)]
fn contact_bias(separation: Vec4W, max_push_out_speed: FloatW, params: &Params) -> Vec4W {
    let push_out = (PUSH_OUT_RATE * separation).max(-max_push_out_speed);
    Vec4W::select(separation.cmpgt(0.0), separation / params.substep, push_out)
}

/// One Jacobi iteration of a batch of contacts.
struct Iteration<'a> {
    contacts: Contacts<'a>,
    jacobian: &'a Jacobian,
    normal_mass: Vec4W,
    /// Chebyshev's μ.
    momentum: FloatW,
    /// Chebyshev's α.
    gain: FloatW,
    inverse_gain: FloatW,
    /// σ: a point's compliance times its effective mass.
    softness: FloatW,
    /// 1 / (1 / α + σ)
    normal_gain: FloatW,
}

impl<'a> Iteration<'a> {
    #[inline(always)]
    fn new(
        contacts: Contacts<'a>,
        jacobian: &'a Jacobian,
        params: &Params,
        dispatch: &DispatchParams,
    ) -> Self {
        // An isolated contact converges faster without acceleration.
        let is_isolated = contacts.mask(|c| c.flags.contains(ContactFlags::ISOLATED));
        let gain = is_isolated.select(FloatW::ONE, dispatch.gain.into());
        let softness = contacts.float(|c| softness_of(c.iterations, params));
        Self {
            contacts,
            jacobian,
            normal_mass: contacts.load(|c| &c.normal_mass),
            momentum: is_isolated.select(FloatW::ZERO, dispatch.momentum.into()),
            gain,
            inverse_gain: 1.0 / gain,
            softness,
            normal_gain: 1.0 / (1.0 / gain + softness),
        }
    }

    /// Updates each constraint's impulses in sequence: normal, twist, tangent, twist and normal.
    /// Returns the new normal and friction impulses.
    #[inline(always)]
    fn solve_contact(
        &self,
        bias: Vec4W,
        old_normal: Vec4W,
        old_friction: Vec3W,
        velocity: RowValues,
    ) -> (Vec4W, Vec3W) {
        let &Self { contacts, jacobian, gain, inverse_gain, .. } = self;
        let RowValues { normal: mut normal_velocity, friction: mut friction_velocity } = velocity;
        let k_coupling = Mat3W::from_cols(
            contacts.load(|c| &c.k_tangent_normal),
            contacts.load(|c| &c.k_bitangent_normal),
            contacts.load(|c| &c.k_twist_normal),
        );

        let normal_impulse = self.solve_normals(bias, old_normal, normal_velocity);
        let normal_change = jacobian.points_to_rows(normal_impulse - old_normal) * inverse_gain;
        normal_velocity += k_normal_of(contacts) * normal_change;
        friction_velocity += k_coupling.transpose() * normal_change;

        let friction =
            vec2w(contacts.load(|c| &c.tangent_friction), contacts.load(|c| &c.bitangent_friction));
        let radii = (jacobian.u * jacobian.u + jacobian.v * jacobian.v).sqrt();
        let max_twist = 0.5 * friction.element_sum() * normal_impulse.dot(radii);
        let twist_mass = gain * contacts.load(|c| &c.twist_mass);
        let solve_twist = |velocity: FloatW| {
            (old_friction.z - twist_mass * velocity).clamp(-max_twist, max_twist)
        };
        let k_slip_twist =
            vec2w(contacts.load(|c| &c.k_tangent_twist), contacts.load(|c| &c.k_bitangent_twist));
        let twist_change = (solve_twist(friction_velocity.z) - old_friction.z) * inverse_gain;
        let slip = friction_velocity.xy() + k_slip_twist * twist_change;

        let unclamped = old_friction.xy() - gain * contacts.load(|c| &c.tangent_mass) * slip;
        let tangent_impulse = clamp_friction(unclamped, friction, normal_impulse.element_sum());
        let tangent_change = (tangent_impulse - old_friction.xy()) * inverse_gain;
        let twist_impulse = solve_twist(friction_velocity.z + k_slip_twist.dot(tangent_change));
        let friction_impulse = tangent_impulse.extend(twist_impulse);
        normal_velocity += k_coupling * ((friction_impulse - old_friction) * inverse_gain);

        (self.solve_normals(bias, normal_impulse, normal_velocity), friction_impulse)
    }

    /// Updates the normal impulses of all four points at once.
    #[inline(always)]
    fn solve_normals(&self, bias: Vec4W, impulse: Vec4W, normal_velocity: Vec3W) -> Vec4W {
        let error = (self.jacobian.rows_to_points(normal_velocity) + bias).min(1e9);
        let unclamped =
            impulse - (error * self.normal_mass + self.softness * impulse) * self.normal_gain;
        Vec4W::masked(self.normal_mass.cmpgt(0.0), unclamped.max(0.0))
    }
}

/// Projects a tangent impulse onto the friction cone: the nearest point of the disc, or for
/// anisotropic friction the ellipse, whose radii are `friction` × `normal_impulse`.
#[inline(always)]
fn clamp_friction(impulse: Vec2W, friction: Vec2W, normal_impulse: FloatW) -> Vec2W {
    let magnitude = impulse.length();
    let in_disc = impulse * (friction.x * normal_impulse / magnitude.max(1e-18)).min(1.0);
    let is_isotropic = friction.x.eq(friction.y);
    if is_isotropic.all() {
        return in_disc;
    }
    // Newton's method finds the Lagrange multiplier τ of the nearest point in the ellipse.
    let r = friction.max(1e-4);
    let x = impulse / normal_impulse.max(1e-4 * magnitude).max(1e-18);
    let mut tau = (r * (x.abs() - r)).max_element().max(0.0);
    for _ in 0..4 {
        let y = r * x / (r * r + tau);
        tau += (y.length() - 1.0).max(0.0) * y.dot(y) / y.dot(y / (r * r + tau)).max(1e-18);
    }
    let y = r * x / (r * r + tau);
    is_isotropic.select(in_disc, normal_impulse * r * y / y.length().max(1.0))
}
