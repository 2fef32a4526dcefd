//! The runs of a study, one after another on one device.

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::table::StudyTable;
use super::variation::{MAX_RUNS, Variation, combination, too_many_runs};
use crate::backend::device::Context;
use crate::cli::csv_file::is_stdout;
use crate::cli::failure::Failure;
use crate::cli::files::{OutputFiles, warn_of_ending};
use crate::cli::interrupt::{INTERRUPTED, Interrupt};
use crate::cli::meter::{Meter, MeterOptions};
use crate::cli::options::{Simulation, announce_backend};
use crate::cli::output::{Outcome, Output, note, progress_bar_of_runs};
use crate::cli::summary;
use crate::{Backend, Error, Scene, Settings, World, io};

/// If none of this many combinations makes a valid scene, the mistake is in a key.
const CHECKED_COMBINATIONS: usize = 100;
/// The progress bar's units in each run.
const TICKS: u64 = 100;

#[derive(Args)]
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

    /// The options of the run with these values, and its scene.
    fn load(&self, values: &[&str]) -> Result<(Simulation, Scene), Failure> {
        let mut simulation = self.simulation.clone();
        for (Variation { key, .. }, value) in self.vary.iter().zip(values) {
            if key == "bodies" {
                let no_count =
                    |_| Failure::Usage(format!("`bodies` is `{value}`, which is no count"));
                simulation.bodies = Some(value.parse().map_err(no_count)?);
            } else {
                simulation.set.push(format!("{key}={value}"));
            }
        }
        simulation.load_scene().map(|scene| (simulation, scene))
    }

    /// Of the files that these values make a run read besides those of the `base` scene, such as a
    /// recorded motion. It is empty if there are none.
    fn files_checksum(&self, values: &[&str], base: &Scene) -> Result<String, Failure> {
        let names_no_file = values.iter().all(|value| value.parse::<f64>().is_ok());
        let scene = (!names_no_file).then(|| self.load(values).ok()).flatten();
        let files = scene.iter().flat_map(|(_, scene)| scene.files_read());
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
    let (_, valid_scene) = first_success(loads)?;
    let mut runner = Runner::open(arguments)?;
    // A wrong name in --only or --relative-to would fail every run.
    Meter::new(&arguments.meter, &mut valid_scene.start(Backend::Cpu)?)?;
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
    for index in (0..total).filter(|&index| earlier[index].is_none()) {
        bar.set_position(TICKS * (done - skipped) as u64);
        bar.set_message(format!("run {} of {total}", done + 1));
        let values = combination(vary, index);
        let files_checksum = arguments.files_checksum(&values, &scene)?;
        let Some(result) = runner.run(&values, &bar, &interrupt).transpose() else { break };
        bar.suspend(|| table.add(&values, &files_checksum, result.as_ref()))?;
        done += 1;
        if let Err(failure) = &result {
            let values = values.join(", ");
            bar.suspend(|| {
                note(format_args!("warning: the run with {values} has failed: {failure}"))
            });
            failed += 1;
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

/// Runs share a device, and with it the compiled shaders.
struct Runner<'a> {
    arguments: &'a Arguments,
    /// `None` on the CPU.
    context: Option<Context>,
}

impl<'a> Runner<'a> {
    fn open(arguments: &'a Arguments) -> Result<Self, Failure> {
        let backend = arguments.simulation.backend()?;
        let world = World::new(Settings::default(), backend.clone())?;
        announce_backend(&backend, &world);
        Ok(Self { arguments, context: world.context() })
    }

    /// The run's summary, or `None` if it was interrupted.
    fn run(
        &mut self,
        values: &[&str],
        bar: &ProgressBar,
        interrupt: &Interrupt,
    ) -> Result<Option<Value>, Failure> {
        let result = self.try_run(values, bar, interrupt);
        if let Err(Failure::Library(Error::Device(_))) = result {
            let reopened = World::new(Settings::default(), self.arguments.simulation.backend()?);
            self.context = reopened.ok().and_then(|world| world.context()).or(self.context.take());
        }
        result
    }

    fn try_run(
        &self,
        values: &[&str],
        bar: &ProgressBar,
        interrupt: &Interrupt,
    ) -> Result<Option<Value>, Failure> {
        let (simulation, scene) = self.arguments.load(values)?;
        let settings = scene.settings().clone();
        let world = match &self.context {
            Some(context) => World::on_device(settings, context.clone()),
            None => World::new(settings, Backend::Cpu),
        };
        let mut playback = Simulation::set_up_in(&scene, world?)?;
        playback.world().warm_up()?;
        let mut meter = Meter::new(&self.arguments.meter, &mut playback)?;

        let (steps, first_tick, clock) = (simulation.steps(&scene), bar.position(), Instant::now());
        let mut taken = 0;
        while taken < steps && meter.stopped_at.is_none() && !interrupt.is_requested() {
            playback.step()?;
            playback.world().poll_events()?;
            meter.should_stop(playback.world())?;
            taken += 1;
            bar.set_position(first_tick + TICKS * taken / steps);
        }
        if interrupt.is_requested() {
            return Ok(None);
        }
        playback.world().wait()?;
        let step_time = clock.elapsed().div_f64(taken.max(1) as f64);
        Ok(Some(summary::report(&mut playback, &mut meter, step_time)?.0.json))
    }
}
