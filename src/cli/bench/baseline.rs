//! An earlier result of `bench --json`, which the new times are held against.

use std::path::Path;

use serde::Deserialize;

use super::arguments::Arguments;
use super::cases::Case;
use crate::cli::failure::Failure;
use crate::cli::output::{backend_id, note};
use crate::io::{self, Parsed, text};
use crate::{BackendInfo, Error};

/// An error lists at most this many of the baseline's rows.
const MAX_LISTED_ROWS: usize = 4;

/// The keys that are read. Only the rows are required, so that a script can write a baseline.
#[derive(Deserialize)]
#[serde(expecting = "an object with `results`")]
pub struct Baseline {
    results: Vec<OldRow>,
    pub version: Option<String>,
    pub adapter: Option<String>,
    settings: Option<OldSettings>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct OldRow {
    scene: String,
    bodies: u64,
    worlds: Option<usize>,
    backend: String,
    ms_per_step: Option<f64>,
    skip: Option<u32>,
    steps: Option<u32>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct OldSettings {
    set: Option<Vec<String>>,
}

impl Baseline {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let bytes = io::read(path).map_err(|error| io::describe(&error));
        let baseline = bytes.and_then(|bytes| Self::parse(&text::decode(&bytes)?));
        baseline.map_err(|problem| Error::file(path, problem))
    }

    fn parse(text: &str) -> Parsed<Self> {
        if text.trim().is_empty() {
            return Err(
                "it is empty. If the output is redirected to it, the shell has emptied it \
                        before the run"
                    .into(),
            );
        }
        let baseline: Self = serde_json::from_str(text).map_err(|error| {
            format!("it is not the JSON that `flotsam bench --json` prints: {error}")
        })?;
        match baseline.results.iter().position(|row| row.ms_per_step.is_some_and(|ms| ms <= 0.0)) {
            Some(index) => Err(format!("results[{index}].ms_per_step must be above 0")),
            None => Ok(baseline),
        }
    }

    fn row_of(&self, case: &Case, backend: &BackendInfo) -> Option<&OldRow> {
        self.results.iter().filter(|row| row.ms_per_step.is_some()).find(|row| {
            row.scene == case.name
                && row.bodies == case.bodies
                && row.worlds.unwrap_or(1) == case.worlds
                && row.backend == backend_id(backend)
        })
    }

    /// The baseline's ms per step for the same scene, size and backend.
    pub fn time_of(&self, case: &Case, backend: &BackendInfo) -> Option<f64> {
        self.row_of(case, backend)?.ms_per_step
    }

    /// Fails if no case has a time in the baseline, and warns of what else sets the two runs apart.
    /// That is no error, because it may be the very thing that is being compared.
    pub fn check(
        &self,
        path: &Path,
        cases: &[Case],
        backend: &BackendInfo,
        arguments: &Arguments,
    ) -> Result<(), Failure> {
        let pairs = cases.iter().filter_map(|case| Some((case, self.row_of(case, backend)?)));
        let pairs = Vec::from_iter(pairs);
        if pairs.is_empty() {
            let problem = format!(
                "it has no time for these scenes and sizes on the {} backend. It has {}",
                backend_id(backend),
                self.contents()
            );
            return Err(Error::file(path, problem).into());
        }
        let warn = |problem: String| note(format_args!("warning: {}: {problem}", path.display()));
        if pairs.len() < cases.len() {
            let missing = cases.len() - pairs.len();
            warn(format!("it has no time for {missing} of the {} rows", cases.len()));
        }
        if let Some(adapter) = self.adapter.as_ref().filter(|&name| *name != backend.name) {
            warn(format!("it was measured on {adapter}, and this run is on {}", backend.name));
        }
        let old_set = self.settings.as_ref().and_then(|settings| settings.set.as_ref());
        if let Some(set) = old_set.filter(|&set| *set != arguments.set) {
            warn(format!("its --set values are {set:?}, and this run's are {:?}", arguments.set));
        }
        if pairs.iter().any(|(case, row)| {
            row.skip.is_some_and(|skip| skip != case.skip)
                || row.steps.is_some_and(|steps| steps != arguments.steps)
        }) {
            warn("it timed other steps: its --skip or --steps differ".into());
        }
        Ok(())
    }

    fn contents(&self) -> String {
        let timed = self.results.iter().filter(|row| row.ms_per_step.is_some());
        let describe =
            |row: &OldRow| format!("{} of {} bodies on {}", row.scene, row.bodies, row.backend);
        match Vec::from_iter(timed.map(describe)).as_slice() {
            [] => "no times at all".into(),
            rows if rows.len() <= MAX_LISTED_ROWS => rows.join(", "),
            rows => format!("{}, …", rows[..MAX_LISTED_ROWS].join(", ")),
        }
    }
}
