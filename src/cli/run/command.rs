//! The loop of `flotsam run`.

use std::time::Duration;

use web_time::Instant;

use super::arguments::Arguments;
use super::outputs::Outputs;
use crate::Playback;
use crate::cli::failure::Failure;
use crate::cli::files::OutputFiles;
use crate::cli::interrupt::{INTERRUPTED, Interrupt};
use crate::cli::meter::Meter;
use crate::cli::output::{Outcome, Output, note, progress_bar};
use crate::cli::provenance::with_provenance;
use crate::cli::summary;

pub fn execute(arguments: &Arguments) -> Outcome {
    arguments.check()?;
    let mut simulation = arguments.pictures.views.select_backend(&arguments.simulation)?;
    // With `--only`, the device reports the chosen bodies alone. But turning a body's events on wakes
    // it, which a resumed run must not do.
    let narrows_events = !arguments.meter.only.is_empty() && simulation.resume.is_none();
    if arguments.events.is_some() && !narrows_events {
        simulation.set.push("world.events=true".to_owned());
    }
    let scene = simulation.scene()?;
    let files = OutputFiles { simulation: &simulation, scene: &scene };
    arguments.check_writable(files)?;

    let mut playback = simulation.start(&scene)?;
    let mut meter = Meter::new(&arguments.meter, &mut playback)?;
    if arguments.events.is_some() && narrows_events {
        playback.report_events_of(&meter.bodies)?;
        playback.world().warm_up()?;
    }
    let (first, steps) = (playback.world().steps(), simulation.steps(&scene));
    let mut outputs = Outputs::open(arguments, files, &mut playback, &meter, steps)?;
    let interrupt = Interrupt::listen();
    let result = run_steps(arguments, &mut playback, &mut meter, &mut outputs, steps, &interrupt);
    // Whatever has failed, the files get what there is so far.
    let finished = outputs.finish(playback.world());
    if matches!(result, Ok(_) | Err(Failure::Write(..) | Failure::Usage(_))) {
        save_snapshot(arguments, &mut playback)?;
    }
    let stepping_time = result.and_then(|time| finished.map(|()| time))?;
    if interrupt.is_requested() {
        note(format_args!("Interrupted after step {}.", playback.world().steps()));
    }

    let step_time = stepping_time.div_f64((playback.world().steps() - first).max(1) as f64);
    let (output, warnings) =
        summary::report(&mut playback, &mut meter, step_time, simulation.worlds.is_some())?;
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    let status = if interrupt.is_requested() { INTERRUPTED } else { 0 };
    let mut output = with_provenance(Output { status, ..output }, &arguments.simulation, &scene);
    for (key, value) in arguments.meter.as_json() {
        output.json["settings"][key] = value;
    }
    Ok(output)
}

/// Writes the file of `--save`, if that was given.
fn save_snapshot(arguments: &Arguments, playback: &mut Playback) -> Result<(), Failure> {
    if let Some(path) = &arguments.save {
        playback.snapshot()?.save(path)?;
    }
    Ok(())
}

/// Takes these steps, or fewer after `--until` or an interrupt, and writes the outputs on the way.
/// Returns the time spent on stepping alone.
fn run_steps(
    arguments: &Arguments,
    playback: &mut Playback,
    meter: &mut Meter,
    outputs: &mut Outputs,
    steps: u64,
    interrupt: &Interrupt,
) -> Result<Duration, Failure> {
    let first = playback.world().steps();
    outputs.write_sample(playback, meter)?;
    outputs.draw(playback.world(), steps == 0)?;
    let (bar, mut stepping_time) = (progress_bar(steps), Duration::ZERO);
    for step in first + 1..=first + steps {
        let is_scheduled = step % arguments.every == 0;
        let clock = Instant::now();
        playback.step()?;
        let world = playback.world();
        let is_last =
            meter.should_stop(world)? || step == first + steps || interrupt.is_requested();
        // Steps are queued. If this one's result is needed, wait while the clock still runs.
        if is_last || outputs.waits_for_step(is_scheduled) {
            world.wait()?;
        }
        let events = world.poll_events()?;
        stepping_time += clock.elapsed();

        outputs.write_events(&events, playback)?;
        if is_scheduled || is_last {
            outputs.write_sample(playback, meter)?;
        }
        outputs.draw(playback.world(), is_last)?;
        bar.inc(1);
        if is_last {
            break;
        } else if arguments.save_every.is_some_and(|every| step % every == 0) {
            save_snapshot(arguments, playback)?;
        }
    }
    Ok(stepping_time)
}
