//! Skips the steps of a world in which nothing moves.

use super::job::{Job, Work};
use crate::pipeline::records::{Params, Status};

/// Detects that a world is idle. A step in which no body moved and no event was reported changes
/// nothing, and neither will any later step until the user edits the world. Those need not run.
#[derive(Debug, Default)]
pub struct IdleTracker {
    /// The parameters of the last step.
    params: Params,
    /// The number of the first step after the last edit or change of parameters.
    unchanged_since: Option<u64>,
    is_idle: bool,
}

impl IdleTracker {
    /// Whether the job is a step that need not run. Call it once for every job, in order.
    pub fn can_skip(&mut self, job: &Job) -> bool {
        match job.work {
            _ if job.is_edit() => *self = Self::default(),
            Work::Step { number, .. }
                if self.params != job.params || job.params.settings_changed != 0 =>
            {
                *self = Self { params: job.params, unchanged_since: Some(number), is_idle: false };
            }
            Work::Step { .. } => return self.is_idle,
            _ => {}
        }
        false
    }

    /// Takes note of a finished step. On the GPU that may be one from before the last edit, which
    /// proves nothing.
    pub fn observe(&mut self, step: u64, status: &Status) {
        let is_current = self.unchanged_since.is_some_and(|first| step >= first);
        self.is_idle |= is_current && status.any_active == 0 && status.event_count == 0;
    }
}
