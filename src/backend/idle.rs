//! Skips the steps of a world in which nothing moves.

use super::job::{Job, Work};
use crate::pipeline::records::{Params, Status};

/// A step in which nothing stirred and nothing was reported leaves all as it found it. So does each
/// step after it, until something is changed, and those need not be run.
#[derive(Debug, Default)]
pub struct IdleTracker {
    params: Params,
    /// The first step after the last change.
    unchanged_since: Option<u64>,
    settled: bool,
}

impl IdleTracker {
    /// Must see every job once, in order.
    pub fn can_skip(&mut self, job: &Job) -> bool {
        match job.work {
            Work::Edit(_) | Work::LinkEdits(_) => *self = Self::default(),
            Work::Step { number, .. }
                if self.params != job.params || job.params.settings_changed != 0 =>
            {
                *self = Self { params: job.params, unchanged_since: Some(number), settled: false };
            }
            Work::Step { .. } => return self.settled,
            _ => {}
        }
        false
    }

    pub fn observe(&mut self, step: u64, status: &Status) {
        let is_current = self.unchanged_since.is_some_and(|first| step >= first);
        self.settled |= is_current && status.any_active == 0 && status.event_count == 0;
    }
}
