//! Collects the statistics that the panel shows: counts, energy, and the times of frames, steps and
//! passes.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use web_time::Instant;

use crate::backend::engine::Span;
use crate::pipeline::passes::{Pass, PassGroup};
use crate::render::WorldStats;

/// The number of points in a plot.
const HISTORY_LENGTH: usize = 300;
/// Sampling the world's statistics waits for the device, so it is not done in every frame.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(100);
/// Timing the passes slows a step, so only one in this many is timed.
const TIMED_EVERY: u64 = 30;

/// The points of a plot, each as (simulated seconds, value).
#[derive(Default)]
pub struct History {
    /// In the order of their times. After a rewind, some lie ahead of the world.
    pub points: VecDeque<[f64; 2]>,
    pub latest: Option<[f64; 2]>,
}

impl History {
    /// A point replaces an earlier one at the same time, as happens during a pause or a replay. A full
    /// history drops the point that is furthest from it.
    fn push(&mut self, seconds: f64, value: f64) {
        let (points, point) = (&mut self.points, [seconds, value]);
        self.latest = Some(point);
        match points.binary_search_by(|old| old[0].total_cmp(&seconds)) {
            Ok(index) => points[index] = point,
            Err(index) => points.insert(index, point),
        }
        if points.len() > HISTORY_LENGTH {
            let is_first_further = seconds - points[0][0] > points[HISTORY_LENGTH][0] - seconds;
            points.remove(if is_first_further { 0 } else { HISTORY_LENGTH });
        }
    }
}

/// The times of one group's passes in a step.
pub struct GroupTimes {
    pub group: PassGroup,
    /// Slowest first.
    pub passes: Vec<(Pass, Duration)>,
}

impl GroupTimes {
    pub fn total(&self) -> Duration {
        self.passes.iter().map(|&(_, time)| time).sum()
    }
}

/// Adds up the runs of each pass, and sorts the passes into their groups. The groups keep a fixed
/// order, and those in which nothing ran are left out.
fn group_times(runs: impl IntoIterator<Item = (Pass, Duration)>) -> Vec<GroupTimes> {
    let mut groups = BTreeMap::<PassGroup, BTreeMap<Pass, Duration>>::new();
    for (pass, time) in runs {
        *groups.entry(pass.info().group).or_default().entry(pass).or_default() += time;
    }
    let sorted = groups.into_iter().map(|(group, totals)| {
        let mut passes = Vec::from_iter(totals);
        passes.sort_by_key(|&(_, time)| std::cmp::Reverse(time));
        GroupTimes { group, passes }
    });
    sorted.collect()
}

/// The statistics of one run of a scene.
#[derive(Default)]
pub struct Stats {
    /// The latest sample.
    pub world: WorldStats,
    last_sampled: Option<Instant>,
    pub energy: History,
    /// The world's warnings, and how many of them the user has dismissed.
    pub warnings: Vec<String>,
    pub dismissed_warnings: usize,
    pub step_ms: History,
    /// From the last timed step. It stays empty on an adapter with no timestamp queries.
    pub pass_times: Vec<GroupTimes>,
    timed_step: Option<u64>,
    /// Exponential moving averages of a frame's wall time and of the time simulated in it.
    mean_frame: [f64; 2],
}

impl Stats {
    pub fn wants_world_stats(&self) -> bool {
        self.last_sampled.is_none_or(|then| then.elapsed() >= SAMPLE_INTERVAL)
    }

    pub fn record_world_stats(&mut self, seconds: f64, sample: WorldStats) {
        (self.world, self.last_sampled) = (sample, Some(Instant::now()));
        self.energy.push(seconds, sample.kinetic_energy.into());
    }

    /// Drops the points past the timeline's end, which something new in the past has cut off.
    pub fn forget_after(&mut self, seconds: f64) {
        for history in [&mut self.energy, &mut self.step_ms] {
            history.points.retain(|point| point[0] <= seconds);
        }
    }

    pub fn record_step_time(&mut self, seconds: f64, step_time: Duration) {
        self.step_ms.push(seconds, step_time.as_secs_f64() * 1e3);
    }

    /// The latest step time in seconds. Until one is measured it is 1, so the first frame takes
    /// only one step.
    pub fn step_time(&self) -> f64 {
        self.step_ms.latest.map_or(1.0, |last| last[1] / 1e3)
    }

    pub fn wants_pass_times(&self, step: u64) -> bool {
        step > 0 && self.timed_step.is_none_or(|last| step.abs_diff(last) >= TIMED_EVERY)
    }

    pub fn record_pass_times(&mut self, step: u64, spans: &[Span]) {
        self.pass_times = group_times(spans.iter().map(|span| (span.pass, span.duration)));
        self.timed_step = Some(step);
    }

    /// Both times are in seconds. The averages have a time constant of half a second.
    pub fn record_frame(&mut self, wall: f64, simulated: f64) {
        let weight = if self.mean_frame[0] == 0.0 { 1.0 } else { (2.0 * wall).min(1.0) };
        for (mean, new) in self.mean_frame.iter_mut().zip([wall, simulated]) {
            *mean += weight * (new - *mean);
        }
    }

    /// Frames per second, and simulated seconds per second.
    pub fn rates(&self) -> Option<(f64, f64)> {
        let [wall, simulated] = self.mean_frame;
        (wall > 0.0).then(|| (1.0 / wall, simulated / wall))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pass_times_are_summed_and_grouped() {
        use Pass::{ApplyEdits, ComputeAabbs, SweepPairs};
        let ms = Duration::from_millis;
        let runs = [(ApplyEdits, 9), (ComputeAabbs, 3), (SweepPairs, 2), (SweepPairs, 2)];
        let groups = group_times(runs.map(|(pass, time)| (pass, ms(time))));
        let totals = Vec::from_iter(groups.iter().map(|times| (times.group, times.total())));
        assert_eq!(totals, [(PassGroup::Broadphase, ms(7)), (PassGroup::Other, ms(9))]);
        assert_eq!(groups[0].passes, [(SweepPairs, ms(4)), (ComputeAabbs, ms(3))]);
    }
}
