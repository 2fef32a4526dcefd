//! `flotsam run`: simulates a scene without a window, writes the files that were asked for, and
//! prints a summary.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;

use super::failure::Failure;
use super::files::OutputFiles;
use super::interrupt::{INTERRUPTED, Interrupt};
use super::options::Simulation;
use super::output::{Outcome, Output, note, progress_bar};
use super::pictures::{self, Pictures};
use super::provenance::with_provenance;
use super::summary;
use super::trace::{CsvFile, EVENT_COLUMNS, STATE_COLUMNS};
use crate::Playback;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    simulation: Simulation,
    /// Write the pose and velocity of every moving body to a CSV file
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Trace only every Nth step, as well as the first and the last
    #[arg(
        long,
        value_name = "N",
        default_value = "1",
        value_parser = clap::value_parser!(u64).range(1..)
    )]
    every: u64,
    /// Write the events of every body to a CSV file
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Write a snapshot after the last step, for --resume
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Also write the snapshot after every Nth step
    #[arg(
        long,
        value_name = "N",
        requires = "save",
        value_parser = clap::value_parser!(u64).range(1..)
    )]
    save_every: Option<u64>,
    #[command(flatten)]
    pictures: pictures::Arguments,
}

pub fn execute(arguments: &Arguments) -> Outcome {
    let Arguments { trace, events, save, pictures, .. } = arguments;
    require_distinct_files(arguments)?;
    pictures.check()?;
    let mut simulation = pictures.views.select_backend(&arguments.simulation)?;
    if events.is_some() {
        simulation.set.push("world.events=true".to_owned());
    }
    let scene = simulation.scene()?;
    let files = OutputFiles { simulation: &simulation, scene: &scene };
    save.iter().try_for_each(|path| files.check_replaceable(path))?;
    trace.iter().chain(events).try_for_each(|path| files.check_writable(path))?;

    let mut playback = simulation.start(&scene)?;
    let start_positions = summary::positions(&mut playback)?;
    let pictures = Pictures::open(pictures, &simulation, &scene, &mut playback)?;
    let first = playback.world().steps();
    let last = first + simulation.steps(&scene);
    let interrupt = Interrupt::listen();
    let result = run_steps(arguments, files, &mut playback, pictures, first..=last, &interrupt);
    // The snapshot is saved even if another file could not be written.
    if matches!(result, Ok(_) | Err(Failure::Write(..))) {
        save_snapshot(arguments, &mut playback)?;
    }
    let stepping_time = result?;
    if interrupt.is_requested() {
        note(format_args!("Interrupted after step {}.", playback.world().steps()));
    }

    let step_time = stepping_time.div_f64((playback.world().steps() - first).max(1) as f64);
    let status = if interrupt.is_requested() { INTERRUPTED } else { 0 };
    let output = Output { status, ..summary::report(&mut playback, &start_positions, step_time)? };
    Ok(with_provenance(output, &arguments.simulation, &scene))
}

/// Fails if two options name the same output file, however they spell it.
fn require_distinct_files(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments { trace, events, save, pictures, .. } = arguments;
    let files: Vec<_> = [trace, events, save, &pictures.png, &pictures.record]
        .into_iter()
        .flatten()
        .map(|path| canonical_path(path))
        .collect();
    if (1..files.len()).any(|i| files[..i].contains(&files[i])) {
        return Err(Failure::Usage(
            "--trace, --events, --save, --png and --record need a file each".into(),
        ));
    }
    Ok(())
}

/// Like `Path::canonicalize`, but the file need not exist yet.
fn canonical_path(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let via_parent = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    path.canonicalize().ok().or_else(via_parent).unwrap_or(absolute)
}

/// Writes the file of `--save`, if that was given.
fn save_snapshot(arguments: &Arguments, playback: &mut Playback) -> Result<(), Failure> {
    if let Some(path) = &arguments.save {
        playback.snapshot()?.save(path)?;
    }
    Ok(())
}

/// Advances the world from the first step number to the last, or until an interrupt, and writes the
/// output files on the way. Returns the time spent on stepping alone.
fn run_steps(
    arguments: &Arguments,
    files: OutputFiles,
    playback: &mut Playback,
    mut pictures: Option<Pictures>,
    steps: RangeInclusive<u64>,
    interrupt: &Interrupt,
) -> Result<Duration, Failure> {
    let create = |path: &Option<PathBuf>, columns| {
        path.as_ref().map(|path| CsvFile::create(files, path, columns)).transpose()
    };
    let mut trace = create(&arguments.trace, STATE_COLUMNS)?;
    let mut event_log = create(&arguments.events, EVENT_COLUMNS)?;
    let (first, mut last) = steps.into_inner();
    let bar = progress_bar(last - first);
    let mut stepping_time = Duration::ZERO;
    // The first iteration takes no step: it only records the starting state.
    for step in first.. {
        if interrupt.is_requested() {
            last = step;
        }
        let is_trace_due = step % arguments.every == 0 || step == first || step == last;
        let due_trace = trace.as_mut().filter(|_| is_trace_due);
        if step > first {
            let clock = Instant::now();
            playback.step()?;
            // Steps are queued. If this one's result is needed, wait while the clock still runs.
            if due_trace.is_some()
                || pictures.as_ref().is_some_and(Pictures::works_between_steps)
                || step == last
            {
                playback.world().wait()?;
            }
            let events = playback.world().poll_events()?;
            stepping_time += clock.elapsed();
            if let Some(event_log) = &mut event_log {
                event_log.write_events(&events, playback)?;
            }
            bar.inc(1);
        }
        if let Some(trace) = due_trace {
            trace.write_states(playback)?;
        }
        if let Some(pictures) = &mut pictures {
            pictures.observe(playback.world(), last)?;
        }
        if step == last {
            break;
        } else if step > first && arguments.save_every.is_some_and(|every| step % every == 0) {
            save_snapshot(arguments, playback)?;
        }
    }
    // Finish every file before reporting the first failure, so that the others are complete.
    let csv_results = [trace, event_log].map(|file| file.map_or(Ok(()), CsvFile::finish));
    let picture_result = pictures.map_or(Ok(()), |pictures| pictures.finish(playback.world()));
    csv_results.into_iter().chain([picture_result]).collect::<Result<(), _>>()?;
    Ok(stepping_time)
}
