//! Adds up the timed calls of each pass, step by step.

use std::collections::BTreeMap;
use std::time::Duration;

use super::report::{PassTime, Spread};
use super::traffic::bytes_moved;
use crate::backend::engine::Span;
use crate::pipeline::passes::Pass;
use crate::pipeline::schedule::{Stage, step_schedule};

/// What the passes have done in the steps so far.
#[derive(Default)]
pub struct PassTimes {
    steps: usize,
    totals: BTreeMap<Pass, Total>,
}

#[derive(Default)]
struct Total {
    calls: u64,
    bytes: u64,
    /// The time in each step, up to the last one that called the pass.
    times: Vec<Duration>,
}

impl PassTimes {
    /// Adds all the calls of the next step.
    pub fn add_step(&mut self, spans: &[Span]) {
        self.steps += 1;
        for Span { pass, dispatch, params, status, duration, .. } in spans {
            // A GPU leaves out what a step does not need. Such a pass still has its row.
            if *pass == Pass::FinalizeBodies {
                for stage in step_schedule(params, 0) {
                    self.totals.entry(stage.pass).or_default();
                }
            }
            let total = self.totals.entry(*pass).or_default();
            total.calls += 1;
            total.bytes += bytes_moved(&Stage { pass: *pass, dispatch: *dispatch }, params, status);
            total.times.resize(self.steps, Duration::ZERO);
            total.times[self.steps - 1] += *duration;
        }
    }

    /// The passes, by group, and within a group in the order of a step.
    pub fn finish(self) -> Vec<PassTime> {
        let steps = self.steps as f64;
        let mut passes = Vec::from_iter(self.totals.into_iter().map(|(pass, mut total)| {
            total.times.resize(self.steps, Duration::ZERO);
            PassTime {
                name: pass.name(),
                group: pass.info().group,
                calls_per_step: total.calls as f64 / steps,
                time_per_step: total.times.iter().sum::<Duration>().div_f64(steps),
                spread: spread_of(total.times),
                bytes_per_step: total.bytes as f64 / steps,
            }
        }));
        passes.sort_by_key(|pass| pass.group);
        passes
    }
}

/// There must be at least one time.
fn spread_of(mut times: Vec<Duration>) -> Spread {
    times.sort();
    let last = times.len() - 1;
    let median = (times[last / 2] + times[last.div_ceil(2)]) / 2;
    Spread { min: times[0], median, max: times[last] }
}
