//! Metrics: totals and maxima over chosen bodies, which the device reduces.

use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::backend::job::{Job, Work};
use crate::backend::readback::Readback;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::metrics::metric_group_count;
use crate::pipeline::math::rotate;
use crate::pipeline::records::{self, MetricSums, Params};
use crate::world::store::body_set::{BodySet, Revision};
use crate::world::{BodyHandle, Request, World};
use crate::{Error, Result};

const UNMEASURED: records::Baseline =
    records::Baseline { position: Vec3::ZERO, is_measured: 0, up: Vec3::ZERO, frame: NONE };

/// Some bodies, and the poses from which [`World::metrics`] measures them. [`World::baseline`] makes
/// one.
#[derive(Debug, Clone)]
pub struct Baseline {
    bodies: Vec<BodyHandle>,
    /// The body in whose frame a world is measured, for each world that has one.
    frames: Vec<BodyHandle>,
    /// By slot. The device keeps its copy for as long as this stays the same `Arc`.
    records: Arc<[records::Baseline]>,
    /// The world's revision when `records` last matched its bodies.
    revision: Revision,
}

impl Baseline {
    /// Stops measuring the bodies that have been removed, as others may take their slots.
    fn update(&mut self, body_set: &BodySet) {
        if std::mem::replace(&mut self.revision, body_set.revision()) == self.revision {
            return;
        }
        let (count, extent) = (self.bodies.len(), body_set.body_extent() as usize);
        self.bodies.retain(|&body| body_set.slot_of(body).is_ok());
        if self.bodies.len() != count || self.records.len() != extent {
            let mut records = vec![UNMEASURED; extent];
            for slot in self.bodies.iter().map(|body| body.slot() as usize) {
                records[slot] = self.records[slot];
            }
            self.records = records.into();
        }
    }
}

/// Totals and maxima over the bodies of a [`Baseline`] that are not static.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// How many of them are awake.
    pub awake: usize,
    /// How many pairs of colliders touch, of which at least one is on a body of the baseline.
    pub contacts: usize,
    /// Of the dynamic bodies, in joules.
    pub kinetic_energy: f64,
    /// Of the dynamic bodies in the world's gravity, in joules. It is zero at the origin, and leaves
    /// out attractors, buoyancy and springs.
    pub potential_energy: f64,
    /// The highest speed of a centre of mass in the world, in m/s.
    pub max_speed: f32,
    /// The farthest that a body's origin has moved along −Y since the baseline, in metres.
    pub max_sink: f32,
    /// The farthest that one has moved across Y.
    pub max_drift: f32,
    /// The largest angle between a body's Y and what that was at the baseline, in radians.
    pub max_tilt: f32,
    /// The deepest overlap of any of those contacts, in metres.
    pub max_penetration: f32,
    /// The widest gap in any of the bodies' joints, in metres.
    pub max_joint_error: f32,
}

impl World {
    /// Waits, and notes the poses of these bodies for [`metrics`](Self::metrics) to measure from. With
    /// `relative_to`, sink, drift and tilt are measured in that body's frame, such as a truck's. In
    /// a batch that holds for the bodies of its world.
    ///
    /// ```
    /// # use flotsam::{Backend, Body, Settings, World};
    /// # let mut world = World::new(Settings::default(), Backend::Auto)?;
    /// let stone = world.add(Body::dynamic())?;
    /// let mut baseline = world.baseline(&[stone], None)?;
    /// while world.metrics(&mut baseline)?.max_sink < 1.0 {
    ///     world.step()?;
    /// }
    /// assert_eq!(world.steps(), 27);
    /// # Ok::<(), flotsam::Error>(())
    /// ```
    pub fn baseline(
        &mut self,
        bodies: &[BodyHandle],
        relative_to: Option<BodyHandle>,
    ) -> Result<Baseline> {
        self.baseline_in_frames(bodies, relative_to.as_slice())
    }

    /// The same with a frame for any number of worlds.
    pub(crate) fn baseline_in_frames(
        &mut self,
        bodies: &[BodyHandle],
        frames: &[BodyHandle],
    ) -> Result<Baseline> {
        let mut by_world = vec![(NONE, Vec3::ZERO, Quat::IDENTITY); self.world_count()];
        for (&frame, pose) in frames.iter().zip(self.states(frames)?) {
            by_world[self.world_of(frame)?] =
                (frame.slot(), pose.position, pose.rotation.conjugate());
        }
        let mut records = vec![UNMEASURED; self.body_set.body_extent() as usize];
        for (&body, state) in bodies.iter().zip(self.states(bodies)?) {
            let (frame, origin, to_frame) = by_world[self.world_of(body)?];
            records[body.slot() as usize] = records::Baseline {
                position: rotate(to_frame, state.position - origin),
                is_measured: 1,
                up: rotate(to_frame, rotate(state.rotation, Vec3::Y)),
                frame,
            };
        }
        let (records, revision) = (records.into(), self.body_set.revision());
        Ok(Baseline { bodies: bodies.to_vec(), frames: frames.to_vec(), records, revision })
    }

    /// Waits, and adds bodies to a baseline, with their present poses.
    pub(crate) fn extend_baseline(
        &mut self,
        baseline: &mut Baseline,
        bodies: &[BodyHandle],
    ) -> Result<()> {
        baseline.update(&self.body_set);
        let added = self.baseline_in_frames(bodies, &baseline.frames)?;
        let mut records = added.records.to_vec();
        for slot in baseline.bodies.iter().map(|body| body.slot() as usize) {
            records[slot] = baseline.records[slot];
        }
        baseline.records = records.into();
        baseline.bodies.extend(bodies);
        Ok(())
    }

    /// Waits, and measures the baseline's bodies. The device reduces them, and a few kilobytes come
    /// back. A body that has been removed leaves the baseline. If that is the one that the others are
    /// relative to, the call fails.
    pub fn metrics(&mut self, baseline: &mut Baseline) -> Result<Metrics> {
        self.block_on(|world| world.request_metrics(baseline))
    }

    /// Asks for what [`metrics`](Self::metrics) would return now, without waiting.
    pub fn request_metrics(&mut self, baseline: &mut Baseline) -> Result<Request<Metrics>> {
        self.request_metric_sums(baseline, |groups, _| decode(groups))
    }

    /// Like [`metrics`](Self::metrics), for each world of a batch.
    pub fn metrics_by_world(&mut self, baseline: &mut Baseline) -> Result<Vec<Metrics>> {
        self.block_on(|world| world.request_metrics_by_world(baseline))
    }

    /// Asks for what [`metrics_by_world`](Self::metrics_by_world) would return now, without waiting.
    pub fn request_metrics_by_world(
        &mut self,
        baseline: &mut Baseline,
    ) -> Result<Request<Vec<Metrics>>> {
        self.request_metric_sums(baseline, |groups, per_world| {
            groups.chunks(per_world).map(decode).collect()
        })
    }

    /// `decode` gets the sums of all groups of threads, and how many groups each world has.
    fn request_metric_sums<T: Send + Sync + 'static>(
        &mut self,
        baseline: &mut Baseline,
        decode: fn(&[MetricSums], usize) -> T,
    ) -> Result<Request<T>> {
        if baseline.revision.world != self.body_set.world_id {
            return Err(Error::stale("the baseline"));
        }
        self.slots_of(&baseline.frames)?;
        baseline.update(&self.body_set);
        let params = self.flush_with_tables()?;
        let per_world = metric_group_count(params.body_count / params.world_count);
        let groups = per_world * params.world_count;
        let params = Params { metric_group_count: groups, ..params };
        self.engine.submit(Job { params, work: Work::Metrics(baseline.records.clone()) })?;
        let readback = Readback::of_records(Buffer::MetricSums, 0..groups);
        self.engine.submit(Job { params, work: Work::Read(readback.clone()) })?;
        Ok(self.open_requests.open(&self.body_set, move |_, _| {
            readback
                .is_answered()
                .then(|| Ok(decode(&Vec::from_iter(readback.records(0)), per_world as usize)))
        }))
    }
}

fn decode(groups: &[MetricSums]) -> Metrics {
    let all = groups.iter().copied().fold(MetricSums::default(), MetricSums::combine);
    let total = |energy: fn(&MetricSums) -> f32| {
        groups.iter().fold(0.0, |sum, group| sum + f64::from(energy(group)))
    };
    // `abs` takes the sign from a negative zero.
    Metrics {
        awake: all.awake as usize,
        contacts: all.contacts as usize,
        kinetic_energy: total(|sums| sums.kinetic_energy),
        potential_energy: total(|sums| sums.potential_energy),
        max_speed: all.max_speed,
        max_sink: all.max_sink.abs(),
        max_drift: all.max_drift,
        max_tilt: 2.0 * (0.5 * all.max_tilt_chord).min(1.0).asin(),
        max_penetration: all.max_penetration.abs(),
        max_joint_error: all.max_joint_error,
    }
}
