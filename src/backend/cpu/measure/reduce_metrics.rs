//! Reduces the measured bodies, and their contacts and joints, to a few records for the host to add
//! up.
//!
//! The CPU twin of `shaders/measure/reduce_metrics.wgsl`.

use std::ops::Range;

use glam::{Quat, Vec3, Vec3A, Vec3Swizzles};
use rayon::prelude::*;

use crate::backend::cpu::common::is_touching;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::metrics::METRIC_GROUP_SIZE;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::math::joint_gap::{holds, joint_gap};
use crate::pipeline::math::rotate_simd;
use crate::pipeline::math::separation::penetration;
use crate::pipeline::records::{DispatchParams, MetricSums, Params, WorldParams};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let mut metric_sums = std::mem::take(&mut memory.metric_sums);
    let (groups, threads) = metric_sums.split_at_mut(params.metric_group_count as usize);
    let (size, thread_count) = (METRIC_GROUP_SIZE as usize, threads.len() / memory.worlds.len());
    threads.par_chunks_mut(size).zip(groups).enumerate().for_each(|(group, (threads, total))| {
        let index = group * size / thread_count;
        let world = &memory.worlds[index];
        let meter = Meter { memory, world, thread_count };
        let first_pair_from =
            |collider| memory.pairs.partition_point(|pair| pair.a < collider) as u32;
        let colliders = meter.runs(world.collider_runs..world.joint_runs);
        let pairs = Vec::from_iter(
            colliders.map(|run| first_pair_from(run.start)..first_pair_from(run.end)),
        );
        for (thread, sums) in (group * size % thread_count..).zip(&mut *threads) {
            *sums = meter.measure_share(thread, &pairs);
        }
        *total = threads.iter().copied().fold(MetricSums::default(), MetricSums::combine);
    });
    memory.metric_sums = metric_sums;
}

/// Measures one world.
struct Meter<'a> {
    memory: &'a Memory,
    world: &'a WorldParams,
    /// How many threads share the world.
    thread_count: usize,
}

impl Meter<'_> {
    /// The runs of slots with these indices in `slot_runs`.
    fn runs(&self, indices: Range<u32>) -> impl Iterator<Item = Range<u32>> {
        let (runs, _) = self.memory.slot_runs.as_chunks();
        runs[indices.start as usize..indices.end as usize].iter().map(|&[start, end]| start..end)
    }

    /// A thread's share of each run.
    fn share_of(
        &self,
        thread: usize,
        runs: impl Iterator<Item = Range<u32>>,
    ) -> impl Iterator<Item = usize> {
        runs.flat_map(move |run| {
            let size = run.len().div_ceil(self.thread_count);
            let start_of =
                |thread: usize| (run.start as usize + thread * size).min(run.end as usize);
            start_of(thread)..start_of(thread + 1)
        })
    }

    fn measure_share(&self, thread: usize, pair_runs: &[Range<u32>]) -> MetricSums {
        let Memory { bodies, baselines, pairs, joints, joint_sims, .. } = self.memory;
        let &WorldParams { body_runs, collider_runs, joint_runs, end_of_runs, .. } = self.world;
        let is_measured = |body: u32| baselines[body as usize].is_measured != 0;
        let can_have_moved = BodyFlags::DYNAMIC | BodyFlags::KINEMATIC | BodyFlags::LOST;
        let mut sums = (self.share_of(thread, self.runs(body_runs..collider_runs)))
            .filter(|&i| is_measured(i as u32) && bodies[i].flags.intersects(can_have_moved))
            .fold(MetricSums::default(), |sums, i| sums.combine(self.measure_body(i)));
        for i in self.share_of(thread, pair_runs.iter().cloned()) {
            let pair = &pairs[i];
            if !pair.is_link() && (is_measured(pair.body_a) || is_measured(pair.body_b)) {
                sums.contacts += u32::from(is_touching(i, self.memory));
                sums.max_penetration = sums.max_penetration.max(penetration(i, self.memory));
            }
        }
        for i in self.share_of(thread, self.runs(joint_runs..end_of_runs)) {
            let (joint, sim) = (&joints[i], &joint_sims[i]);
            if holds(joint, sim) && (is_measured(joint.body_a) || is_measured(joint.body_b)) {
                sums.max_joint_error = sums.max_joint_error.max(joint_gap(joint, sim));
            }
        }
        sums
    }

    fn measure_body(&self, i: usize) -> MetricSums {
        let Memory { bodies, states, baselines, .. } = self.memory;
        let (body, state, baseline) = (&bodies[i], &states[i], &baselines[i]);
        let frame = states.get(baseline.frame as usize);
        let origin = Vec3A::from(frame.map_or(Vec3::ZERO, |frame| frame.position));
        let to_frame = frame.map_or(Quat::IDENTITY, |frame| frame.rotation.conjugate());
        let position = rotate_simd(to_frame, Vec3A::from(state.position) - origin);
        let moved = position - Vec3A::from(baseline.position);
        let up = rotate_simd(to_frame, rotate_simd(state.rotation, Vec3A::Y));
        let mut sums = MetricSums {
            awake: u32::from(!body.flags.contains(BodyFlags::LOST) && !state.is_asleep()),
            max_speed: state.velocity.length(),
            max_sink: (-moved.y).max(0.0),
            max_drift: moved.xz().length(),
            max_tilt_chord: up.distance(baseline.up.into()),
            max_coordinate: position.abs().max_element(),
            ..MetricSums::default()
        };
        if body.flags.contains(BodyFlags::DYNAMIC) {
            let to_principal_axes = (state.rotation * body.principal_axes).conjugate();
            let omega = rotate_simd(to_principal_axes, state.angular_velocity.into());
            let spin = omega.dot(omega / Vec3A::from(body.inverse_moments));
            let center = Vec3A::from(state.position)
                + rotate_simd(state.rotation, body.center_of_mass.into());
            sums.kinetic_energy = 0.5 * (body.mass * state.velocity.length_squared() + spin);
            sums.potential_energy =
                -body.mass * body.gravity_scale * Vec3A::from(self.world.gravity).dot(center);
        }
        sums
    }
}
