//! What a benchmark has found, before it is written as Markdown or JSON.

use super::arguments::Arguments;
use super::baseline::Baseline;
use super::cases::Case;
use super::machine::Machine;
use super::measure::{Measurement, Stop};
use super::verdict::Disagreement;

pub struct Report<'a> {
    pub arguments: &'a Arguments,
    pub machine: Machine,
    pub baseline: Option<Baseline>,
    /// `None` if the GPU was not compared with the CPU reference.
    pub verdict: Option<Result<(), Disagreement>>,
    pub rows: Vec<Row<'a>>,
}

pub struct Row<'a> {
    pub case: &'a Case,
    pub outcome: Result<Measurement, Stop>,
    /// The baseline's ms per step.
    pub old_ms: Option<f64>,
}

impl Report<'_> {
    /// The number of rows that are slower than the baseline allows, or have lost their time.
    pub fn regressions(&self) -> usize {
        self.rows.iter().filter(|row| row.has_regressed(self.arguments.tolerance)).count()
    }

    /// A size that does not fit is a finding and no failure, unless nothing fits.
    pub fn passed(&self) -> bool {
        self.regressions() == 0
            && !matches!(self.verdict, Some(Err(_)))
            && self.rows.iter().any(|row| row.outcome.is_ok())
            && !self.rows.iter().any(|row| matches!(row.outcome, Err(Stop::Failed(_))))
    }
}

impl Row<'_> {
    pub fn measurement(&self) -> Option<&Measurement> {
        self.outcome.as_ref().ok()
    }

    pub fn is_interrupted(&self) -> bool {
        matches!(self.outcome, Err(Stop::Interrupted))
    }

    /// Why the row has no time: a word or two, and the whole message.
    pub fn error(&self) -> Option<(&'static str, String)> {
        Some(match self.outcome.as_ref().err()? {
            Stop::Interrupted => ("not run", "the benchmark was interrupted".into()),
            Stop::TooLarge(message) => ("too large", message.clone()),
            Stop::Failed(failure) => ("failed", failure.to_string()),
        })
    }

    /// How much longer a step takes than in the baseline, as a fraction.
    pub fn change(&self) -> Option<f64> {
        Some(self.measurement()?.ms_per_step / self.old_ms? - 1.0)
    }

    pub fn has_regressed(&self, tolerance: f64) -> bool {
        match self.outcome {
            Ok(_) => self.change().is_some_and(|change| change > tolerance),
            Err(Stop::Interrupted) => false,
            Err(_) => self.old_ms.is_some(),
        }
    }
}
