//! Submits the queued edits to the backend, which must happen before every step and every read.

use super::definition::World;
use super::params;
use crate::Result;
use crate::backend::device::Context;
use crate::backend::job::{HostLists, Job, Work};
use crate::pipeline::flags::Features;
use crate::pipeline::records::{KeyValue, Params};

/// The number of changed words of joints, wheels and characters that one job may carry.
const MAX_LINK_EDITS: usize = 1 << 16;

/// In a smaller world, the five dispatches that find the sleepers cost more than skipping them saves.
const MIN_BODIES_TO_SKIP: u32 = 512;

impl World {
    /// Flushes, and returns the job for the next step without submitting it.
    pub(crate) fn next_step(&mut self) -> Result<Job> {
        let mut params = self.flush()?;
        params.settings_changed = self.tables.has_changed_settings.into();
        if self.may_have_sleepers {
            // If sleep has just been turned off, its passes run once more to wake the sleepers.
            params.features |= Features::SLEEP;
        }
        // Waves, parents, wheels and characters change resting bodies without an edit or a contact.
        let changes_sleepers =
            Features::WATER | Features::HIERARCHY | Features::WHEELS | Features::CHARACTERS;
        let can_skip = params.has(Features::SLEEP)
            && params.body_count >= MIN_BODIES_TO_SKIP
            && !params.features.intersects(changes_sleepers);
        params.features.set(Features::ACTIVE_BLOCKS, can_skip);
        let can_fuse = self.tables.features.contains(Features::FUSED_ISLANDS)
            && self.engine.context().is_some_and(Context::can_fuse_islands);
        params.features.set(Features::FUSED_ISLANDS, can_fuse && self.settings().fuse_islands);
        let motion = self.body_set.motions.lists(&self.body_set.worlds);
        params.prescribed_count = motion.bodies.len() as u32;
        params.motion_curve_count = motion.curves.len() as u32;
        params.motion_piece_count = motion.pieces.len() as u32;
        params.moving_curve_count = motion.curves.iter().map(|curve| curve.is_moving).sum();
        let work = Work::Step { number: self.steps + 1, lists: self.host_lists(), motion };
        Ok(Job { params, work })
    }

    /// The lists that are sent whole with a step, and not through edits. The world must be flushed.
    pub(super) fn host_lists(&mut self) -> HostLists {
        HostLists {
            attractors: self.body_set.attractors.joined(),
            floaters: self.body_set.floaters.joined(),
            tables: self.tables.tables.clone(),
            pieces: self.body_set.piece_set.pieces.joined(),
            given_coefficients: self.body_set.piece_set.given_coefficients.joined(),
        }
    }

    /// Flushes for a job other than a step, whose passes read the tables.
    pub(super) fn flush_with_tables(&mut self) -> Result<Params> {
        let params = self.flush()?;
        self.engine.submit(Job { params, work: Work::Tables(self.tables.tables.clone()) })?;
        Ok(params)
    }

    /// Submits every queued change. Returns the current parameters, for the job that follows.
    pub(super) fn flush(&mut self) -> Result<Params> {
        let params = self.flush_bodies()?;
        let mut jobs = link_edit_jobs(&self.body_set.link_buffers.take_link_edits(), params);

        let frames = self.body_set.joint_set.take_changed_frames();
        let are_known = frames.iter().all(|(_, _, rest_pose)| rest_pose.is_known());
        let frame_jobs = move || {
            let edits = frames
                .iter()
                .flat_map(|(slot, frame, rest_pose)| frame.link_edits(*slot, rest_pose));
            link_edit_jobs(&Vec::from_iter(edits), params)
        };
        if are_known {
            jobs.extend(frame_jobs());
        } else {
            jobs.push(Job { params, work: Work::Deferred(Box::new(frame_jobs)) });
        }
        jobs.into_iter().try_for_each(|job| self.engine.submit(job))?;
        Ok(params)
    }

    /// Submits only the queued geometry and the edits of bodies, which is enough to read their states.
    pub(super) fn flush_bodies(&mut self) -> Result<Params> {
        if self.settings().events {
            self.body_set.sticky_features |= Features::EVENTS;
        }
        self.tables.update(&mut self.body_set);
        let params = params::for_world(&self.body_set, &self.tables);
        for (start, geometry) in std::mem::take(&mut self.body_set.geometry_pool.uploads) {
            self.engine.submit(Job { params, work: Work::Geometry { start, geometry } })?;
        }
        for batch in self.body_set.edits.take_batches() {
            self.bvh_is_current = false;
            let params = Params { edit_count: batch.edits.len() as u32, ..params };
            self.engine.submit(Job { params, work: Work::Edit(batch) })?;
        }
        if !self.body_set.unmarked_bodies.is_empty() {
            let bodies = std::mem::take(&mut self.body_set.unmarked_bodies);
            let params = Params { array_length: bodies.len() as u32, ..params };
            self.engine.submit(Job { params, work: Work::MarkStart(bodies.into()) })?;
        }
        Ok(params)
    }
}

fn link_edit_jobs(link_edits: &[KeyValue], params: Params) -> Vec<Job> {
    let mut jobs = Vec::new();
    for chunk in link_edits.chunks(MAX_LINK_EDITS) {
        let params = Params { link_edit_count: chunk.len() as u32, ..params };
        jobs.push(Job { params, work: Work::LinkEdits(chunk.into()) });
    }
    jobs
}
