//! The figures that the panel shows.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use crate::backend::engine::Span;
use crate::pipeline::passes::Pass;
use crate::render::Gauges;

const HISTORY: usize = 300;
const GAUGE_INTERVAL: Duration = Duration::from_millis(100);
/// Timing the passes slows a step, so only one in this many is timed.
const TIMED_EVERY: u64 = 30;

/// Points of (simulated seconds, value).
#[derive(Default)]
pub struct History(pub VecDeque<[f64; 2]>);

impl History {
    fn push(&mut self, seconds: f64, value: f64) {
        self.0.pop_back_if(|last| last[0] == seconds);
        self.0.push_back([seconds, value]);
        if self.0.len() > HISTORY {
            self.0.pop_front();
        }
    }
}

#[derive(Default)]
pub struct Meters {
    pub gauges: Gauges,
    gauged: Option<Instant>,
    pub energy: History,
    pub step_ms: History,
    /// Slowest first. It stays empty on an adapter with no timestamps.
    pub passes: Vec<(Pass, Duration)>,
    timed_step: Option<u64>,
    /// Both smoothed: a frame's wall time, and the simulated time in it.
    frame: [f64; 2],
}

impl Meters {
    pub fn wants_gauges(&self) -> bool {
        self.gauged.is_none_or(|then| then.elapsed() >= GAUGE_INTERVAL)
    }

    pub fn note_gauges(&mut self, seconds: f64, gauges: Gauges) {
        (self.gauges, self.gauged) = (gauges, Some(Instant::now()));
        self.energy.push(seconds, gauges.kinetic_energy.into());
    }

    pub fn note_step_time(&mut self, seconds: f64, each: Duration) {
        self.step_ms.push(seconds, each.as_secs_f64() * 1e3);
    }

    /// In seconds. Until it is known it counts as long.
    pub fn step_time(&self) -> f64 {
        self.step_ms.0.back().map_or(1.0, |last| last[1] / 1e3)
    }

    pub fn wants_passes(&self, step: u64) -> bool {
        step > 0 && self.timed_step.is_none_or(|last| step >= last + TIMED_EVERY)
    }

    pub fn note_passes(&mut self, step: u64, spans: &[Span]) {
        let mut totals = BTreeMap::<Pass, Duration>::new();
        for span in spans {
            *totals.entry(span.pass).or_default() += span.duration;
        }
        (self.passes, self.timed_step) = (totals.into_iter().collect(), Some(step));
        self.passes.sort_by_key(|&(_, time)| std::cmp::Reverse(time));
    }

    pub fn note_frame(&mut self, wall: f64, simulated: f64) {
        let weight = if self.frame[0] == 0.0 { 1.0 } else { (2.0 * wall).min(1.0) };
        for (mean, new) in self.frame.iter_mut().zip([wall, simulated]) {
            *mean += weight * (new - *mean);
        }
    }

    /// Frames a second, and simulated seconds a second.
    pub fn rates(&self) -> Option<(f64, f64)> {
        let [wall, simulated] = self.frame;
        (wall > 0.0).then(|| (1.0 / wall, simulated / wall))
    }
}
