//! The fixed-timestep accumulator, which decides how many steps a frame takes.

/// A frame's steps may take as long as the rest of the frame, within these limits in seconds.
const MIN_BUDGET: f64 = 0.03;
const MAX_BUDGET: f64 = 0.25;
/// The limits of the playback speed, as multiples of real time.
const MIN_SPEED: f64 = 1.0 / 64.0;
const MAX_SPEED: f64 = 4.0;

/// Converts wall time into steps.
#[derive(Debug, Clone, Copy)]
pub struct Clock {
    pub paused: bool,
    speed: f64,
    /// The time since the last step, as a fraction of a step.
    accumulator: f64,
}

/// What the parts of a frame cost, in seconds of wall time.
#[derive(Debug, Clone, Copy)]
pub struct FrameCosts {
    /// One step.
    pub step: f64,
    /// Everything in a frame except its steps.
    pub drawing: f64,
}

impl Clock {
    pub fn new(paused: bool) -> Self {
        Self { paused, speed: 1.0, accumulator: 0.0 }
    }

    pub fn speed(&self) -> f64 {
        self.speed
    }

    pub fn scale_speed(&mut self, factor: f64) {
        self.speed = (self.speed * factor).clamp(MIN_SPEED, MAX_SPEED);
    }

    /// The number of steps to take after `elapsed` seconds. Steps that exceed the frame's budget
    /// are dropped, so a heavy scene runs in slow motion and never builds up a backlog.
    pub fn steps_due(&mut self, elapsed: f64, timestep: f64, costs: FrameCosts) -> u64 {
        if self.paused {
            return 0;
        }
        self.accumulator += elapsed * self.speed / timestep;
        let due = self.accumulator.floor();
        self.accumulator -= due;
        let affordable = costs.drawing.clamp(MIN_BUDGET, MAX_BUDGET) / costs.step.max(1e-5);
        due.min(affordable.max(1.0)) as u64
    }

    /// The fraction of a step to interpolate poses by. A paused world is not interpolated, so that
    /// its bodies line up with their contacts.
    pub fn blend(&self) -> Option<f32> {
        (!self.paused).then_some(self.accumulator as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEP: f64 = 1.0 / 60.0;
    const CHEAP: FrameCosts = FrameCosts { step: 1e-4, drawing: 1e-3 };

    fn steps_in_ten_seconds(mut clock: Clock, frame_rate: u32) -> u64 {
        (0..10 * frame_rate)
            .map(|_| clock.steps_due(1.0 / f64::from(frame_rate), STEP, CHEAP))
            .sum()
    }

    #[test]
    fn the_frame_rate_does_not_change_the_step_rate() {
        for frame_rate in [7, 30, 60, 144, 1000] {
            assert!(steps_in_ten_seconds(Clock::new(false), frame_rate).abs_diff(600) <= 1);
        }
        assert_eq!(steps_in_ten_seconds(Clock::new(true), 60), 0);
    }

    #[test]
    fn slow_motion_blends_between_steps() {
        let mut clock = Clock::new(false);
        clock.scale_speed(0.25);
        assert!(steps_in_ten_seconds(clock, 60).abs_diff(150) <= 1);
        assert_eq!((clock.steps_due(STEP, STEP, CHEAP), clock.blend()), (0, Some(0.25)));
    }

    #[test]
    fn a_heavy_scene_builds_up_no_backlog() {
        let mut clock = Clock::new(false);
        for _ in 0..100 {
            assert_eq!(clock.steps_due(0.5, STEP, FrameCosts { step: 0.5, ..CHEAP }), 1);
        }
        assert_eq!(clock.steps_due(STEP, STEP, CHEAP), 1);
    }
}
