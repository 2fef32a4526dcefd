//! `flotsam study`: finds the runs that the table still lacks, and adds their rows.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::runner::{Row, Run, Runner};
use super::table::StudyTable;
use super::variation::{MAX_RUNS, Variation, combination, too_many_runs};
use crate::cli::csv_file::is_stdout;
use crate::cli::failure::Failure;
use crate::cli::files::{OutputFiles, warn_of_ending};
use crate::cli::interrupt::{INTERRUPTED, Interrupt};
use crate::cli::meter::{Meter, MeterOptions};
use crate::cli::options::{Simulation, announce_backend};
use crate::cli::output::{Outcome, Output, note, progress_bar_of_runs};
use crate::{Backend, Error, Scene, io};

/// If none of this many combinations makes a valid scene, the mistake is in a key.
pub const CHECKED_COMBINATIONS: usize = 100;
/// The progress bar's units in each run.
const TICKS: u64 = 100;

#[derive(Args)]
#[command(mut_arg("worlds", |worlds| worlds.hide(true)))]
pub struct Arguments {
    #[command(flatten)]
    simulation: Simulation,
    /// A key as --set takes it, or `bodies`, and its values: a list such as `ice,wood`, or a range
    /// without its end, such as `0..10` or `0.1..0.5:0.1`. Repeatable
    #[arg(long, value_name = "KEY=VALUES", required = true)]
    vary: Vec<Variation>,
    /// The CSV file, which gets a row for each run. The runs that it has already are skipped
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    meter: MeterOptions,
}

impl Arguments {
    pub fn writes_to_stdout(&self) -> bool {
        is_stdout(&self.out)
    }

    fn run_count(&self) -> Result<usize, Failure> {
        let keys = Vec::from_iter(self.vary.iter().map(|variation| &variation.key));
        if let Some(i) = (1..keys.len()).find(|&i| keys[..i].contains(&keys[i])) {
            return Err(Failure::Usage(format!("--vary has the key `{}` twice", keys[i])));
        }
        let count = self.vary.iter().fold(1_usize, |n, vary| n.saturating_mul(vary.values.len()));
        if count > MAX_RUNS { Err(Failure::Usage(too_many_runs())) } else { Ok(count) }
    }

    fn load(&self, values: &[&str]) -> Result<Run, Failure> {
        let keys = Vec::from_iter(self.vary.iter().map(|variation| variation.key.as_str()));
        Run::load(&self.simulation, &keys, values)
    }

    /// Of the files that these values make a run read besides those of the `base` scene, such as a
    /// recorded motion. It is empty if there are none.
    fn files_checksum(&self, values: &[&str], base: &Scene) -> Result<String, Failure> {
        let names_no_file = values.iter().all(|value| value.parse::<f64>().is_ok());
        let scene = (!names_no_file).then(|| self.load(values).ok()).flatten();
        let files = scene.iter().flat_map(|run| run.scene().files_read());
        let varied_files = Vec::from_iter(files.filter(|path| !base.files_read().contains(path)));
        Ok(if varied_files.is_empty() {
            String::new()
        } else {
            format!("-{:08x}", checksum("", varied_files)?)
        })
    }
}

pub fn execute(arguments: &Arguments) -> Outcome {
    let Arguments { simulation, vary, out, .. } = arguments;
    let (total, scene) = (arguments.run_count()?, simulation.scene()?);
    let loads = (0..total.min(CHECKED_COMBINATIONS)).map(|k| arguments.load(&combination(vary, k)));
    let valid_run = first_success(loads)?;
    let mut runner = Runner::open(simulation, &arguments.meter, announce_backend)?;
    // A wrong name in --only or --relative-to would fail every run.
    Meter::new(&arguments.meter, &mut valid_run.scene().start(Backend::Cpu)?)?;
    if !arguments.writes_to_stdout() {
        warn_of_ending(out, "csv");
        OutputFiles { simulation, scene: &scene }.check_writable(out)?;
    }
    let mut table = StudyTable::open(out, vary, study_checksum(arguments, &scene, &runner)?)?;

    let has_failed = |index: usize| {
        let values = combination(vary, index);
        let Some(row) = table.old_row(&values) else { return Ok(None) };
        if row.files_checksum != arguments.files_checksum(&values, &scene)? {
            return Err(Failure::Usage(format!(
                "{} has the run with {}, but a file that it reads has changed. Delete its row",
                out.display(),
                values.join(", ")
            )));
        }
        Ok(Some(row.has_failed))
    };
    let earlier: Vec<Option<bool>> = (0..total).map(has_failed).collect::<Result<_, _>>()?;
    let (skipped, mut failed) = (earlier.iter().flatten().count(), 0);
    if skipped > 0 {
        note(format_args!("{} has {skipped} of the {total} runs already.", out.display()));
    }
    let (bar, interrupt) =
        (progress_bar_of_runs(TICKS * (total - skipped) as u64), Interrupt::listen());
    let mut done = skipped;
    let mut remaining =
        (0..total).filter(|&index| earlier[index].is_none()).map(|k| combination(vary, k));
    let mut loads = remaining.clone().map(|values| arguments.load(&values));
    while done < total && !interrupt.is_requested() {
        let (runs, first_tick) = (runner.take_runs(&mut loads), TICKS * (done - skipped) as u64);
        let ticks = (TICKS * runs.len() as u64) as f64;
        bar.set_message(format!("run {} of {total}", done + runs.len()));
        let values = Vec::from_iter(remaining.by_ref().take(runs.len()));
        let mut write_row = |row: &Row, values: &[&str]| {
            let files_checksum = arguments.files_checksum(values, &scene)?;
            bar.suspend(|| table.add(values, &files_checksum, row.as_ref()))?;
            done += 1;
            if let Err(failure) = row {
                let values = values.join(", ");
                bar.suspend(|| {
                    note(format_args!("warning: the run with {values} has failed: {failure}"))
                });
                failed += 1;
            }
            Ok::<_, Failure>(())
        };
        // To keep the table in order, a row waits for those before it.
        let (mut written, mut outcome) = (0, Ok(()));
        let rows = runner.run_all(runs, &mut |fraction, rows| {
            bar.set_position(first_tick + (fraction * ticks) as u64);
            while let (Some(Some(row)), Ok(())) = (rows.get(written), &outcome) {
                outcome = write_row(row, &values[written]);
                written += 1;
            }
            outcome.is_err() || interrupt.is_requested()
        });
        outcome?;
        for (row, values) in rows.iter().zip(&values).skip(written) {
            row.iter().try_for_each(|row| write_row(row, values))?;
        }
    }
    drop(bar);

    failed += earlier.iter().filter(|&&has_failed| has_failed == Some(true)).count();
    let mut lines =
        vec![format!("{done} of {total} runs are done, of which {failed} have failed.")];
    lines.extend((done < total).then(|| "The same command goes on from here.".into()));
    let json = json!({ "runs": total, "done": done, "failed": failed, "skipped": skipped });
    Ok(Output { lines, json, status: if done < total { INTERRUPTED } else { 0 } })
}

/// The first success, or else the first failure. There must be a result.
fn first_success<T>(results: impl Iterator<Item = Result<T, Failure>>) -> Result<T, Failure> {
    let mut first_failure = None;
    for result in results {
        match result {
            Ok(value) => return Ok(value),
            Err(failure) => _ = first_failure.get_or_insert(failure),
        }
    }
    Err(first_failure.expect("a study has a run"))
}

/// Changes with whatever the runs share that could change a result, so that no table mixes two studies.
fn study_checksum(
    arguments: &Arguments,
    scene: &Scene,
    runner: &Runner,
) -> Result<String, Failure> {
    let Arguments { simulation, meter, .. } = arguments;
    let shared = json!([
        env!("CARGO_PKG_VERSION"),
        scene.fingerprint()?,
        simulation.steps(scene),
        simulation.requested_length(),
        meter.as_json(),
        runner.context.is_some(),
    ]);
    let files = scene.files_read().iter().chain(&simulation.resume);
    // The letter keeps a spreadsheet from taking it for a number.
    Ok(format!("s{:08x}", checksum(&shared.to_string(), files)?))
}

fn checksum<'a>(text: &str, files: impl IntoIterator<Item = &'a PathBuf>) -> Result<u32, Failure> {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(text.as_bytes());
    for path in files {
        let bytes = std::fs::read(path).map_err(|error| Error::file(path, io::describe(&error)))?;
        hasher.update(&bytes);
    }
    Ok(hasher.finalize())
}
