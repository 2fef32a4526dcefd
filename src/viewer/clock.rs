//! Decides how many fixed steps a frame takes.

/// Stepping may always take this long in a frame, in seconds.
const MIN_BUDGET: f64 = 0.03;
const SPEEDS: (f64, f64) = (1.0 / 64.0, 4.0);

#[derive(Debug, Clone, Copy)]
pub struct Clock {
    pub paused: bool,
    speed: f64,
    /// The part of a step that has passed since the last one.
    owed: f64,
}

/// In seconds of wall time.
#[derive(Debug, Clone, Copy)]
pub struct Costs {
    pub step: f64,
    /// All of a frame but its steps.
    pub drawing: f64,
}

impl Clock {
    pub fn new(paused: bool) -> Self {
        Self { paused, speed: 1.0, owed: 0.0 }
    }

    pub fn speed(&self) -> f64 {
        self.speed
    }

    pub fn scale_speed(&mut self, factor: f64) {
        self.speed = (self.speed * factor).clamp(SPEEDS.0, SPEEDS.1);
    }

    /// Steps that would make the frame late are forgiven, so a heavy scene runs slow and never
    /// falls further behind.
    pub fn steps_due(&mut self, elapsed: f64, timestep: f64, costs: Costs) -> u64 {
        if self.paused {
            return 0;
        }
        self.owed += elapsed * self.speed / timestep;
        let due = self.owed.floor();
        self.owed -= due;
        let affordable = costs.drawing.clamp(MIN_BUDGET, 0.25) / costs.step.max(1e-5);
        due.min(affordable.max(1.0)) as u64
    }

    /// A paused world is drawn just as it is, so that it lines up with its contacts.
    pub fn blend(&self) -> Option<f32> {
        (!self.paused).then_some(self.owed as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEP: f64 = 1.0 / 60.0;
    const CHEAP: Costs = Costs { step: 1e-4, drawing: 1e-3 };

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
    fn a_heavy_scene_leaves_no_debt() {
        let mut clock = Clock::new(false);
        for _ in 0..100 {
            assert_eq!(clock.steps_due(0.5, STEP, Costs { step: 0.5, ..CHEAP }), 1);
        }
        assert_eq!(clock.steps_due(STEP, STEP, CHEAP), 1);
    }
}
