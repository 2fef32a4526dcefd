//! One Jacobi iteration over the joints: the locked axes as one block, then the limits, spring and
//! motor of each active axis. The twin of `shaders/links/joints/solve_joints.wgsl`, which has the
//! equations.

use glam::{Vec3, vec2};

use super::jacobian::{Anchors, Axes, point_impulse};
use crate::backend::cpu::common::tasks::Window;
use crate::backend::cpu::links::parallel::{impulses_by_link, links_within};
use crate::backend::cpu::links::soft_constraint::{
    chebyshev_coefficients, joint_softness, solve_row,
};
use crate::backend::cpu::simd::motion::{Motion, MotionW};
use crate::backend::cpu::simd::{
    Batch, FloatW, Lanes, MaskW, Mat3W, Vec2W, Vec3W, Vec4W, par_for_each_batch,
};
use crate::backend::cpu::solver::effort::Subsets;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::JointFlags;
use crate::pipeline::records::{
    DispatchParams, Joint, JointAxis, JointConstraint, JointSim, Params, Velocity,
};

/// One value for each joint axis: three linear, then three angular.
type Vec6W = [FloatW; 6];

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let (joints, links) = (&memory.joints[..], &memory.link_constraints[..]);
    let velocities = &memory.velocities[..];
    let subset = Subsets::of(&memory.hard_items, &memory.status[0], dispatch).links;
    par_for_each_batch(
        links_within(subset, 0, joints.len()),
        (
            Window::new(&mut memory.joint_sims),
            Window::new(&mut memory.joint_constraints),
            impulses_by_link(&mut memory.world_impulses, links),
        ),
        |i, _| links[i].constraint != NONE && dispatch.iteration < links[i].iterations,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |batch, (sims, constraints, world_impulses)| {
            let (links, records) = (batch.of(links), batch.of(constraints));
            let anchors = Anchors::of(records);
            let velocity = anchors.relative_velocity(
                Velocity::load(records.look_up(velocities, |c| c.body_a)),
                Velocity::load(records.look_up(velocities, |c| c.body_b)),
            );
            let is_point = records.mask(|c| c.rows == JointFlags::FAST_PATH);
            let iteration = Iteration {
                batch,
                momentum: links.float(|link| chebyshev_coefficients(link, dispatch).0),
                gain: links.float(|link| chebyshev_coefficients(link, dispatch).1),
                softness: links.float(|link| joint_softness(link, params)),
                substep: params.substep,
            };
            let mut impulse = MotionW { linear: Vec3W::ZERO, angular: Vec3W::ZERO };
            if !is_point.all() {
                impulse = iteration.solve_joint(batch.of(joints), sims, constraints, velocity);
            }
            if is_point.any() {
                let linear = iteration.solve_point(is_point, sims, constraints, velocity.linear);
                impulse.linear = is_point.select(linear, impulse.linear);
                impulse.angular = is_point.select(Vec3W::ZERO, impulse.angular);
            }
            anchors.to_world_impulse(impulse).store(batch, |i, impulse| {
                if let Some(entry) = world_impulses.get_mut(i) {
                    *entry = impulse;
                }
            });

            // Each substep adds to the step's mean force and torque, which restart in the first.
            let is_last = links.mask(|link| dispatch.iteration + 1 == link.iterations);
            if is_last.any() {
                let force = (impulse.linear / params.timestep).to_lanes();
                let torque = (impulse.angular / params.timestep).to_lanes();
                let keep = f32::from(dispatch.substep > 0);
                for (lane, i) in batch.items().filter(|&(lane, _)| is_last.lane(lane)) {
                    let sim = &mut sims[i];
                    sim.force = keep * sim.force + Vec3::from(force[lane]);
                    sim.torque = keep * sim.torque + Vec3::from(torque[lane]);
                }
            }
        },
    );
}

/// One Jacobi iteration of a batch of joints.
struct Iteration<'a> {
    batch: &'a Batch,
    /// Chebyshev's μ and α.
    momentum: FloatW,
    gain: FloatW,
    softness: FloatW,
    substep: f32,
}

impl Iteration<'_> {
    /// The fast path of `solve_joint`, for three linear locks and nothing else.
    #[inline(always)]
    fn solve_point(
        &self,
        is_point: MaskW,
        sims: &mut Window<JointSim>,
        constraints: &mut Window<JointConstraint>,
        velocity: Vec3W,
    ) -> Vec3W {
        let &Self { batch, momentum, gain, softness, .. } = self;
        let (last, records) = (point_impulse(batch.of(sims)), batch.of(constraints));
        let start = last + momentum * (last - records.load(|c| &c.point_previous_impulse));
        let negated_mass = Mat3W::symmetric(
            records.load(|c| &c.point_mass_diagonal),
            records.load(|c| &c.point_mass_off_diagonal),
        );
        let correction = negated_mass * (velocity + records.load(|c| &c.point_bias));
        let impulse = start + (correction - softness * start) * (gain / (1.0 + gain * softness));

        let last = last.to_lanes();
        for (lane, i) in batch.items().filter(|&(lane, _)| is_point.lane(lane)) {
            constraints[i].point_previous_impulse = last[lane].into();
            let [x, y, z, ..] = &mut sims[i].impulses;
            (x.x, y.x, z.x) = (impulse.x.lane(lane), impulse.y.lane(lane), impulse.z.lane(lane));
        }
        impulse
    }

    /// Updates the joints' accumulated impulses. Returns their total in world axes. A joint on the
    /// fast path has neither locked nor active axes, and so is not changed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn solve_joint(
        &self,
        joints: Lanes<&Joint>,
        sims: &mut Window<JointSim>,
        constraints: &mut Window<JointConstraint>,
        world_velocity: MotionW,
    ) -> MotionW {
        let &Self { batch, momentum, gain, softness, .. } = self;
        let (stored, records) = (batch.of(sims), batch.of(constraints));
        let (axes, rows) = (Axes::of(records), records.map(|c| c.rows));
        let mut velocity = axes.project(world_velocity);
        let (mut impulses, mut previous) = ([Vec4W::ZERO; 6], [Vec4W::ZERO; 6]);

        // On the locked axes, `correction` is −K⁻¹ (v + bias). On the others, it is the velocity
        // that applying that impulse takes away.
        let (mut lock_impulse, mut correction) = ([FloatW::ZERO; 6], [FloatW::ZERO; 6]);
        for n in 0..6 {
            impulses[n] = stored.load(|sim| &sim.impulses[n]);
            previous[n] = records.load(|c| &c.previous_impulses[n]);
            let is_locked = rows.mask(|rows| rows.contains(JointFlags::locked(n)));
            if is_locked.any() {
                let last = impulses[n].x;
                lock_impulse[n] = last + momentum * (last - previous[n].x);
                previous[n].x = is_locked.select(last, previous[n].x);
                let error = velocity[n] + records.float(|c| c.biases[n].x);
                add_scaled6(is_locked, &mut correction, k_column(records, n), error);
            }
        }
        let lock_gain = 1.0 / (1.0 / gain + softness);
        for n in 0..6 {
            lock_impulse[n] += (correction[n] - softness * lock_impulse[n]) * lock_gain;
            velocity[n] -= correction[n];
        }

        // A change of impulse on an active axis changes the velocity along the others, and the
        // impulse that the locks need.
        for n in 0..6 {
            let is_active = rows.mask(|rows| rows.contains(JointFlags::active(n)));
            if is_active.any() {
                let (column, last) = (k_column(records, n), impulses[n]);
                let start = last + momentum * (last - previous[n]);
                let soft_rows = [records.load(|c| &c.biases[n]), records.load(|c| &c.dampings[n])];
                let (axis, k) = (joints.map(|joint| &joint.axes[n]), column[n] / gain);
                let impulse = self.solve_axis(axis, soft_rows, start, velocity[n], k);
                previous[n] = is_active.select(last, previous[n]);
                impulses[n] = is_active.select(impulse, last);
                let change = (impulse - start).element_sum();
                add_scaled6(is_active, &mut lock_impulse, column, -change);
                add_scaled6(is_active, &mut velocity, column, change / gain);
            }
        }

        let mut totals = [FloatW::ZERO; 6];
        for n in 0..6 {
            let is_locked = rows.mask(|rows| rows.contains(JointFlags::locked(n)));
            impulses[n].x = is_locked.select(lock_impulse[n], impulses[n].x);
            totals[n] = impulses[n].element_sum();
            let (impulse, previous) = (impulses[n].to_lanes(), previous[n].to_lanes());
            for (lane, i) in batch.items() {
                sims[i].impulses[n] = impulse[lane];
                constraints[i].previous_impulses[n] = previous[lane];
            }
        }
        axes.to_world(totals)
    }

    /// Solves the four rows of an active axis by Gauss-Seidel, from the impulses `start`. The motor
    /// comes first, and the limits come last so that they win.
    #[inline(always)]
    fn solve_axis(
        &self,
        axis: Lanes<&JointAxis>,
        [biases, dampings]: [Vec4W; 2],
        start: Vec4W,
        mut velocity: FloatW,
        k: FloatW,
    ) -> Vec4W {
        let is_on = dampings.cmpgt(0.0);
        let (biases, dampings, start) = (biases.to_array(), dampings.to_array(), start.to_array());
        let mut impulse = [FloatW::ZERO; 4];
        for i in (0..4).rev() {
            // Most axes have neither a spring nor a motor, and need not read their `JointAxis`.
            if is_on[i].any() {
                let range = self.impulse_range(axis, i);
                let unclamped = solve_row([biases[i], dampings[i]], start[i], velocity, k);
                impulse[i] = is_on[i].select(unclamped.clamp(range.x, range.y), FloatW::ZERO);
            }
            velocity += k * (impulse[i] - start[i]);
        }
        Vec4W::from_array(impulse)
    }

    /// The impulse range of a `row`: the lower limit, the upper limit, the spring or the motor.
    #[inline(always)]
    fn impulse_range(&self, axis: Lanes<&JointAxis>, row: usize) -> Vec2W {
        match row {
            0 => vec2(0.0, FAR).into(),
            1 => vec2(-FAR, 0.0).into(),
            2 => {
                Vec2W::from(vec2(-self.substep, self.substep)) * axis.load(|a| &a.max_spring_force)
            }
            _ => axis.load(|a| &a.motor_range) * self.substep,
        }
    }
}

/// Adds `term` × `scale` to `sum`, in the lanes of `mask`.
#[inline(always)]
fn add_scaled6(mask: MaskW, sum: &mut Vec6W, term: Vec6W, scale: FloatW) {
    for n in 0..6 {
        sum[n] = mask.select(sum[n] + term[n] * scale, sum[n]);
    }
}

/// Column `n` of K, with the locked axes eliminated.
#[inline(always)]
fn k_column(records: Lanes<&JointConstraint>, n: usize) -> Vec6W {
    let (linear, angular) = (records.load(|c| &c.k_linear[n]), records.load(|c| &c.k_angular[n]));
    [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
}
