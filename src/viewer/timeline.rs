//! The past of a run, from which any of its steps can be made again.
//!
//! Steps are exact, so the timeline need not store them. It has a few snapshots, and everything that the
//! user has done. A step is reached by restoring the snapshot before it, and replaying from there.

use std::collections::VecDeque;

use super::intervention::Intervention;
use crate::Snapshot;

/// The memory for snapshots. The first is kept even if it is larger.
const MAX_BYTES: usize = 256 << 20;
const MAX_CHECKPOINTS: usize = 256;
/// An hour of dragging at 60 steps a second. Past this, the timeline forgets its beginning.
const MAX_INTERVENTIONS: usize = 216_000;

/// The state after a step, before anything that the user did at that step.
pub struct Checkpoint {
    pub step: u64,
    /// Of the world, and of the CPU reference if that runs too.
    pub snapshots: Vec<Snapshot>,
    /// Whether the arrow keys have taken the player over from the scene's actions.
    pub is_player_taken: bool,
}

impl Checkpoint {
    fn bytes(&self) -> usize {
        self.snapshots.iter().map(|snapshot| snapshot.as_bytes().len()).sum()
    }
}

pub struct Timeline {
    /// In the order of their steps, and never empty.
    checkpoints: Vec<Checkpoint>,
    /// Each with the step after which it happened, in order.
    interventions: VecDeque<(u64, Intervention)>,
    /// How many of those the world has had.
    applied: usize,
    /// The furthest step that has been reached.
    end: u64,
}

impl Timeline {
    pub fn new(start: Checkpoint) -> Self {
        Self {
            end: start.step,
            checkpoints: vec![start],
            interventions: VecDeque::new(),
            applied: 0,
        }
    }

    /// The first and the last step that can be reached.
    pub fn range(&self) -> [u64; 2] {
        [self.checkpoints[0].step, self.end]
    }

    /// The steps at which the user has done something, with repeats.
    pub fn intervention_steps(&self) -> impl Iterator<Item = u64> {
        self.interventions.iter().map(|&(step, _)| step)
    }

    /// Notes that the world has taken a step. Returns whether that was a new one.
    pub fn reach(&mut self, step: u64) -> bool {
        let is_new = step > self.end;
        self.end = self.end.max(step);
        is_new
    }

    /// Notes what the user has just done after `step`. If that is in the past, the old future is gone.
    pub fn record(&mut self, step: u64, intervention: Intervention) {
        self.interventions.truncate(self.applied);
        self.checkpoints.retain(|checkpoint| checkpoint.step <= step);
        // Of a drag during a pause, only the last place matters.
        self.interventions.pop_back_if(|(last_step, last)| {
            use Intervention::Teleport;
            *last_step == step && matches!((last, &intervention), (Teleport(_), Teleport(_)))
        });
        self.interventions.push_back((step, intervention));
        while self.interventions.len() > MAX_INTERVENTIONS && self.checkpoints.len() > 1 {
            self.checkpoints.remove(0);
            self.interventions.drain(..self.interventions_before(self.checkpoints[0].step));
        }
        (self.applied, self.end) = (self.interventions.len(), step);
    }

    /// Takes the next thing that the user did after `step`, and that the world has not had yet.
    pub fn next_to_replay(&mut self, step: u64) -> Option<Intervention> {
        let (_, intervention) =
            self.interventions.get(self.applied).filter(|(at, _)| *at == step)?;
        self.applied += 1;
        Some(intervention.clone())
    }

    /// The checkpoint from which to reach `target`, unless going on from `step` is shorter. The caller
    /// must restore it.
    pub fn rewind(&mut self, step: u64, target: u64) -> Option<&Checkpoint> {
        let index = self.checkpoints.partition_point(|checkpoint| checkpoint.step <= target);
        let checkpoint = &self.checkpoints[index.saturating_sub(1)];
        if (checkpoint.step..=target).contains(&step) {
            return None;
        }
        self.applied = self.interventions_before(checkpoint.step);
        Some(checkpoint)
    }

    /// Adds a checkpoint at the end, and drops others until they fit.
    pub fn add(&mut self, checkpoint: Checkpoint) {
        self.checkpoints.push(checkpoint);
        let bytes = |all: &[Checkpoint]| all.iter().map(Checkpoint::bytes).sum::<usize>();
        while self.checkpoints.len() > MAX_CHECKPOINTS
            || self.checkpoints.len() > 1 && bytes(&self.checkpoints) > MAX_BYTES
        {
            self.checkpoints.remove(self.least_needed());
        }
    }

    /// The checkpoint whose loss leaves the shortest gap for its age. So the recent past, which users go
    /// back to most, stays the quickest to reach.
    fn least_needed(&self) -> usize {
        let step = |k: usize| self.checkpoints[k].step as f64;
        let cost = |k: usize| (step(k + 1) - step(k - 1)) / (self.end as f64 - step(k));
        let last = self.checkpoints.len() - 1;
        (1..last).min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or(last)
    }

    fn interventions_before(&self, step: u64) -> usize {
        self.interventions.partition_point(|&(at, _)| at < step)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_few_checkpoints_and_the_recent_ones_closest() {
        let checkpoint = |step| Checkpoint { step, snapshots: Vec::new(), is_player_taken: false };
        let mut timeline = Timeline::new(checkpoint(0));
        for step in 1..=20_000 {
            timeline.reach(step);
            timeline.add(checkpoint(step));
        }
        assert_eq!((timeline.checkpoints.len(), timeline.range()), (MAX_CHECKPOINTS, [0, 20_000]));
        for target in [19_990, 19_000, 10_000, 5] {
            let start = timeline.rewind(20_000, target).unwrap().step;
            assert!(10 * (target - start) <= 20_000 - target, "{start} for {target}");
        }

        for step in 20_000..300_000 {
            timeline.record(step, Intervention::Jump);
            timeline.reach(step + 1);
            if step % 1000 == 0 {
                timeline.add(checkpoint(step + 1));
            }
        }
        assert!(timeline.interventions.len() <= MAX_INTERVENTIONS);
        assert_eq!(timeline.intervention_steps().next(), Some(timeline.range()[0]));
    }
}
