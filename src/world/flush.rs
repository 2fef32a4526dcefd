//! Submits the queued edits to the backend, which must happen before every step and every read.

use super::definition::World;
use super::params;
use crate::Result;
use crate::backend::job::{Job, Work};
use crate::pipeline::flags::Features;
use crate::pipeline::records::Params;

/// The number of changed words of joints, wheels and characters that one job may carry.
const MAX_LINK_EDITS: usize = 1 << 16;

impl World {
    /// Flushes, and returns the job for the next step without submitting it.
    pub(crate) fn next_step(&mut self) -> Result<Job> {
        let mut params = self.flush()?;
        params.settings_changed = self.body_set.wake_all.into();
        if self.may_have_sleepers {
            // If sleep has just been turned off, its passes run once more to wake the sleepers.
            params.features |= Features::SLEEP;
        }
        let work = Work::Step { number: self.steps + 1, lists: self.body_set.lists() };
        Ok(Job { params, work })
    }

    /// Submits the queued geometry, link edits and body edits. Returns the current parameters, for
    /// the job that follows.
    pub(super) fn flush(&mut self) -> Result<Params> {
        if self.settings.events {
            self.body_set.lasting_features |= Features::EVENTS;
        }
        let params = params::for_world(&self.settings, &self.body_set);
        let params = params::with_water(params, &self.settings, self.wave_clock);
        for work in std::mem::take(&mut self.body_set.geometry_pool.uploads) {
            self.engine.submit(Job { params, work })?;
        }
        for link_edits in self.body_set.link_buffers.take_link_edits().chunks(MAX_LINK_EDITS) {
            let params = Params { link_edit_count: link_edits.len() as u32, ..params };
            self.engine.submit(Job { params, work: Work::LinkEdits(link_edits.into()) })?;
        }
        for batch in self.body_set.edits.take_batches() {
            self.bvh_is_current = false;
            let params = Params { edit_count: batch.edits.len() as u32, ..params };
            self.engine.submit(Job { params, work: Work::Edit(batch) })?;
        }
        Ok(params)
    }
}
