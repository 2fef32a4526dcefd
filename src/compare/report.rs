//! What a comparison has found.

use crate::{PassGroup, Summary};

/// The name under which the check of a whole step is reported, in place of a pass's.
pub const WHOLE_STEP: &str = "whole step";

/// The outcome of [`run`](super::run).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// The name of the adapter that ran the WGSL passes.
    pub adapter: String,
    /// How many steps were checked. The comparison ends at the first difference.
    pub steps: u64,
    /// Each pass that ran, by group, and within a group in the order of a step.
    pub passes: Vec<PassResult>,
    /// The check of the bodies' states after the CPU has run a whole step on its own.
    pub whole_step: Statistics,
    /// The first result that was out of tolerance and no tie.
    pub difference: Option<Difference>,
    /// `None` after a difference.
    pub free_runs: Option<FreeRuns>,
    /// How the free runs drift apart, at up to about 40 steps, which end with the last.
    pub drift: Vec<Drift>,
}

impl Report {
    /// Whether there was no difference, and the GPU gave the same bits when it ran unchecked.
    pub fn passed(&self) -> bool {
        self.free_runs.as_ref().is_some_and(|runs| runs.checked_hash == runs.gpu.state_hash)
    }
}

/// How well the two backends agreed in one pass.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct PassResult {
    /// The name of the pass, which is also that of its shader. Passes may change between releases.
    pub name: &'static str,
    /// The part of the engine that the pass belongs to.
    pub group: PassGroup,
    /// Totals over all its calls.
    pub statistics: Statistics,
}

/// Totals over the checks of one pass, or of the whole steps.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Statistics {
    /// How many times the outputs were compared.
    pub calls: u64,
    /// How many records those outputs had.
    pub records: u64,
    /// The largest error that was within its tolerance, as a fraction of that tolerance.
    pub max_error_over_tolerance: f32,
    /// Records that were out of tolerance, but for which the CPU gives the GPU's result too once
    /// its input is perturbed by a few roundings.
    pub ties: u64,
}

/// Where the two backends first disagreed.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Difference {
    /// The number of the step. The first is 1.
    pub step: u64,
    /// The name of the pass, or "whole step".
    pub pass: &'static str,
    /// The scene's name for a body that the difference concerns.
    pub body: Option<String>,
    /// The buffer, record and field, with both values and the tolerance.
    pub detail: String,
}

/// The end of two further runs, in which each backend runs on its own and the two drift apart.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct FreeRuns {
    /// The state hash on which the checked run ended. The GPU's free run must end on it too.
    pub checked_hash: u64,
    /// The GPU's world after the last step.
    pub gpu: Summary,
    /// The CPU's world after the last step.
    pub cpu: Summary,
    /// The mean distance between a body's positions on the two backends, in metres.
    pub mean_distance: f32,
    /// The largest such distance.
    pub max_distance: f32,
}

/// How far a free run is from the CPU's after some steps, beside how far one rounding alone takes
/// the CPU's run from itself. Distances are between a body's two positions, in metres.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Drift {
    /// How many steps the runs have taken.
    pub steps: u64,
    /// The mean distance between the GPU's run and the CPU's.
    pub mean_distance: f32,
    /// The largest such distance.
    pub max_distance: f32,
    /// The mean distance between the CPU's run and another whose bodies began one rounding away.
    pub mean_rounding_distance: f32,
    /// The largest such distance.
    pub max_rounding_distance: f32,
}
