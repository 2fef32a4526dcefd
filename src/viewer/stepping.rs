//! Moves the viewer through time: forward by the clock, or to a step of the timeline.

use std::time::Duration;

use glam::Vec2;
use web_time::Instant;

use super::clock::FrameCosts;
use super::intervention::Intervention;
use super::state::Viewer;
use crate::Result;

/// How long a frame may replay steps, on its way to the step that was asked for.
const SEEK_BUDGET: Duration = Duration::from_millis(100);

impl Viewer {
    /// Takes the steps that are due after `elapsed` seconds of wall time.
    pub fn advance(&mut self, elapsed: f64) -> Result<()> {
        self.stats.forget_after(self.session.end_seconds());
        if self.seek_target.is_some() {
            return self.approach_seek_target(SEEK_BUDGET);
        }
        let world = self.session.world();
        let (step, timestep) = (world.steps(), f64::from(world.settings().timestep));
        let costs =
            FrameCosts { step: self.stats.step_time(), drawing: elapsed - self.stepping_time };
        let mut count = self.clock.steps_due(elapsed, timestep, costs);
        if let Some(last) = self.pause_at.filter(|last| (step + 1..=step + count).contains(last)) {
            (count, self.clock.paused) = (last - step, true);
        }
        if !self.clock.paused {
            self.stats.record_frame(elapsed, count as f64 * timestep);
        }
        self.take_steps(count)
    }

    /// Pauses, and sets out for the step of the timeline that is nearest to `target`.
    pub(super) fn seek(&mut self, target: u64) {
        let [first, last] = self.session.timeline.range();
        (self.seek_target, self.clock.paused) = (Some(target.clamp(first, last)), true);
    }

    /// The step that the viewer is at, or is on its way to.
    pub(super) fn intended_step(&mut self) -> u64 {
        self.seek_target.unwrap_or(self.session.world().steps())
    }

    pub(super) fn approach_seek_target(&mut self, budget: Duration) -> Result<()> {
        let Some(target) = self.seek_target.take() else { return Ok(()) };
        let has_arrived = self.session.seek(target, budget)?;
        self.seek_target = (!has_arrived).then_some(target);
        self.collect_warnings()
    }

    /// Takes the steps and times them. A failed step pauses the viewer.
    pub(super) fn take_steps(&mut self, count: u64) -> Result<()> {
        // Wait for the last picture, so that its time is not counted as stepping.
        self.context.wait_until_idle()?;
        let start = Instant::now();
        let outcome = self.step_session(count);
        self.clock.paused |= outcome.is_err();
        self.stepping_time = start.elapsed().as_secs_f64();
        outcome
    }

    fn step_session(&mut self, count: u64) -> Result<()> {
        let steering = Some(self.steering).filter(|&steering| steering != Vec2::ZERO);
        let steering = steering.filter(|_| self.session.has_player());
        let held = [
            self.pointer.drag().map(Intervention::Pull),
            steering.map(|steering| Intervention::Steer(self.camera, steering)),
        ];
        let (held, step) =
            (Vec::from_iter(held.into_iter().flatten()), self.session.world().steps());
        // Timing the passes slows a step, so that step is left out of the step time.
        let timed_steps =
            u64::from(count > 0 && self.shows_panel && self.stats.wants_pass_times(step));
        if timed_steps > 0 {
            // This fails on an adapter with no timestamp queries, whose passes then go untimed.
            _ = self.session.world().engine().start_timing();
            let outcome = self.session.step(timed_steps, &held);
            self.stats.record_pass_times(step, &self.session.world().engine().stop_timing());
            outcome?;
        }
        if count > timed_steps {
            let step_time = self.session.step(count - timed_steps, &held)?;
            self.stats.record_step_time(self.session.seconds(), step_time);
        }
        self.collect_warnings()
    }

    /// A restored world has forgotten its warnings, and gives them again when it replays.
    fn collect_warnings(&mut self) -> Result<()> {
        for warning in self.session.playback.describe_warnings()? {
            if !self.stats.warnings.contains(&warning) {
                self.stats.warnings.push(warning);
            }
        }
        Ok(())
    }
}
