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
use crate::pipeline::records::{DispatchParams, MetricSums, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let mut metric_sums = std::mem::take(&mut memory.metric_sums);
    let (groups, threads) = metric_sums.split_at_mut(params.metric_group_count as usize);
    let frame = memory.states.get(params.metric_frame as usize);
    let meter = Meter {
        memory,
        gravity: params.gravity.into(),
        origin: frame.map_or(Vec3::ZERO, |frame| frame.position).into(),
        to_frame: frame.map_or(Quat::IDENTITY, |frame| frame.rotation.conjugate()),
        thread_count: threads.len(),
    };
    let size = METRIC_GROUP_SIZE as usize;
    threads.par_chunks_mut(size).zip(groups).enumerate().for_each(|(group, (threads, total))| {
        for (thread, sums) in (group * size..).zip(&mut *threads) {
            *sums = meter.measure_share(thread);
        }
        *total = threads.iter().copied().fold(MetricSums::default(), MetricSums::combine);
    });
    memory.metric_sums = metric_sums;
}

struct Meter<'a> {
    memory: &'a Memory,
    gravity: Vec3A,
    /// This and the next take a point from the world into the frame of the baselines.
    origin: Vec3A,
    to_frame: Quat,
    thread_count: usize,
}

impl Meter<'_> {
    fn share_of(&self, thread: usize, count: usize) -> Range<usize> {
        let size = count.div_ceil(self.thread_count);
        (thread * size).min(count)..((thread + 1) * size).min(count)
    }

    fn measure_share(&self, thread: usize) -> MetricSums {
        let Memory { bodies, baselines, pairs, joints, joint_sims, .. } = self.memory;
        let is_measured = |body: u32| baselines[body as usize].is_measured != 0;
        let can_have_moved = BodyFlags::DYNAMIC | BodyFlags::KINEMATIC | BodyFlags::LOST;
        let mut sums = (self.share_of(thread, bodies.len()))
            .filter(|&i| is_measured(i as u32) && bodies[i].flags.intersects(can_have_moved))
            .fold(MetricSums::default(), |sums, i| sums.combine(self.measure_body(i)));
        for i in self.share_of(thread, pairs.len()) {
            let pair = &pairs[i];
            if !pair.is_link() && (is_measured(pair.body_a) || is_measured(pair.body_b)) {
                sums.contacts += u32::from(is_touching(i, self.memory));
                sums.max_penetration = sums.max_penetration.max(penetration(i, self.memory));
            }
        }
        for i in self.share_of(thread, joints.len()) {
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
        let position = rotate_simd(self.to_frame, Vec3A::from(state.position) - self.origin);
        let moved = position - Vec3A::from(baseline.position);
        let up = rotate_simd(self.to_frame, rotate_simd(state.rotation, Vec3A::Y));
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
            sums.potential_energy = -body.mass * body.gravity_scale * self.gravity.dot(center);
        }
        sums
    }
}
