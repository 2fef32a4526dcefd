//! Guesses from recent steps what the next will need, so that the host dispatches and reads back
//! little more than that.
//!
//! A step that needs more halts, and the host goes on with what it asks for. So a wrong guess costs
//! a wait, and never changes a result.

use std::collections::VecDeque;

use crate::pipeline::records::Status;
use crate::pipeline::schedule::Workload;

/// The host provides less once this many steps in a row have needed less.
const WINDOW: usize = 16;
/// The most steps for which a pair list must be kept before its rebuild is left out.
const MAX_CALM_STEPS: u32 = 1024;
/// A few events cost no more to read back than none.
const SPARE_EVENTS: u32 = 16;

/// What the host gives a step, besides the buffers.
#[derive(Clone, Copy, PartialEq)]
pub struct Provision {
    /// The optional stages that are dispatched.
    pub workload: Workload,
    /// The events that come back with the status.
    pub events_read: u32,
    /// Whether kernels are dispatched indirectly, over the active blocks. That is never wrong, but
    /// is a little slower while most bodies are awake.
    pub skips_sleepers: bool,
}

impl Default for Provision {
    fn default() -> Self {
        let workload = Workload { rebuilds: true, substep_passes: false, hard_iterations: 0 };
        Self { workload, events_read: u32::MAX, skips_sleepers: true }
    }
}

pub struct Forecast {
    /// The statuses of the last steps, latest first.
    recent: VecDeque<Status>,
    /// The steps since the pair list was rebuilt or the world was edited.
    calm_steps: u32,
    /// After this many calm steps the rebuild is left out. It doubles whenever that was wrong, so a
    /// world that rebuilds now and then soon stops waiting for it.
    calm_steps_needed: u32,
}

impl Default for Forecast {
    fn default() -> Self {
        Self { recent: VecDeque::new(), calm_steps: 0, calm_steps_needed: WINDOW as u32 / 2 }
    }
}

impl Forecast {
    /// Takes note of a finished step.
    pub fn observe(&mut self, status: &Status) {
        self.recent.push_front(*status);
        self.recent.truncate(WINDOW);
        self.calm_steps =
            if status.has_rebuilt != 0 { 0 } else { self.calm_steps.saturating_add(1) };
    }

    pub fn observe_edit(&mut self) {
        self.calm_steps = 0;
    }

    pub fn observe_missed_rebuild(&mut self) {
        (self.calm_steps, self.calm_steps_needed) =
            (0, MAX_CALM_STEPS.min(2 * self.calm_steps_needed));
    }

    /// The largest value of a count in the recent steps.
    pub fn most(&self, count: fn(&Status) -> u32) -> u32 {
        self.recent.iter().map(count).max().unwrap_or(0)
    }

    /// Takes away what no recent step has needed.
    pub fn trim(&self, provision: &mut Provision) {
        let Provision { workload, skips_sleepers, .. } = provision;
        workload.rebuilds = self.calm_steps < self.calm_steps_needed;
        workload.substep_passes = self.most(|status| status.has_unfused_bodies) != 0;
        workload.hard_iterations =
            workload.hard_iterations.min(self.most(|status| status.hard_iterations));
        *skips_sleepers = self.most(|status| status.active_item_count) != 0;
    }

    /// How many events to read back with a step's status. The number moves in steps of a quarter or
    /// less, so that staging buffers can be reused.
    pub fn events(&self) -> u32 {
        let most = self.most(|status| status.event_count);
        let wanted = most + most / 4 + SPARE_EVENTS;
        wanted.next_multiple_of(1 << (wanted.ilog2() - 2))
    }
}
