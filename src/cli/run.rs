use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use glam::{Vec3, Vec3Swizzles};
use serde_json::json;

use super::failure::Failure;
use super::interrupt::{INTERRUPTED, Stop};
use super::options::Simulation;
use super::output::{
    Outcome, Output, backend_line, backend_word, bytes, distance, note, number, progress,
};
use super::pictures::{self, Pictures};
use super::trace::{EVENT_COLUMNS, STATE_COLUMNS, Table, time_of};
use crate::{BodyHandle, Playback};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    simulation: Simulation,
    /// Write the state of every moving body to a CSV file
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Trace step 0, every Nth step and the last
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u64).range(1..))]
    every: u64,
    /// Write the events of every body to a CSV file
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Write a snapshot after the last step
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write it after every Nth step too
    #[arg(long, value_name = "N", requires = "save", value_parser = clap::value_parser!(u64).range(1..))]
    save_every: Option<u64>,
    #[command(flatten)]
    pictures: pictures::Arguments,
}

pub fn execute(arguments: &Arguments) -> Outcome {
    let Arguments { trace, events, save, pictures, .. } = arguments;
    let files: Vec<_> = [trace, events, save, &pictures.png, &pictures.record]
        .into_iter()
        .flatten()
        .map(|path| resolved(path))
        .collect();
    if (1..files.len()).any(|k| files[..k].contains(&files[k])) {
        return Err(Failure::Usage(
            "--trace, --events, --save, --png and --record need a file each".into(),
        ));
    }
    pictures.check()?;
    let mut simulation = pictures.views.suit(&arguments.simulation)?;
    simulation.set.extend(arguments.events.as_ref().map(|_| "world.events=true".to_owned()));
    let scene = simulation.scene()?;
    save.iter().try_for_each(|path| simulation.try_replacing(path))?;
    trace.iter().chain(events).try_for_each(|path| simulation.try_out(path))?;
    let mut playback = simulation.start(&scene)?;
    let start = positions(&mut playback)?;
    let pictures = Pictures::open(pictures, &simulation, &scene, &mut playback)?;
    let first = playback.world().steps();
    let steps = simulation.steps(&scene);
    let stop = Stop::on_interrupt();
    let stepping = advance(arguments, &mut playback, pictures, first..=first + steps, &stop);
    // A file that cannot be written must not cost the snapshot.
    if matches!(stepping, Ok(_) | Err(Failure::Write(..))) {
        save.iter().try_for_each(|path| playback.snapshot()?.save(path))?;
    }
    let stepping = stepping?;
    if stop.is_asked() {
        note(format_args!("Interrupted after step {}.", playback.world().steps()));
    }

    let end = positions(&mut playback)?;
    let moves = end.iter().filter_map(|(body, end)| Some(end - start.get(body)?));
    let (sink, drift) = moves.fold((0.0_f32, 0.0_f32), |(sink, drift), by| {
        (sink.max(0.0 - by.y), drift.max(by.xz().length()))
    });
    let each = stepping.div_f64((playback.world().steps() - first).max(1) as f64);
    let status = if stop.is_asked() { INTERRUPTED } else { 0 };
    Ok(Output { status, ..report(&mut playback, each, sink, drift)? })
}

/// One spelling for a file that need not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let in_folder = || Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or(whole)
}

/// Returns the time spent on stepping alone.
fn advance(
    arguments: &Arguments,
    playback: &mut Playback,
    mut pictures: Option<Pictures>,
    steps: RangeInclusive<u64>,
    stop: &Stop,
) -> Result<Duration, Failure> {
    let create = |path: &Option<PathBuf>, columns| {
        path.as_ref().map(|path| Table::create(&arguments.simulation, path, columns)).transpose()
    };
    let (mut trace, mut log) =
        (create(&arguments.trace, STATE_COLUMNS)?, create(&arguments.events, EVENT_COLUMNS)?);
    let (first, mut last) = steps.into_inner();
    let bar = progress(last - first);
    let mut stepping = Duration::ZERO;
    for step in first.. {
        last = if stop.is_asked() { step } else { last };
        let traced =
            trace.as_mut().filter(|_| step % arguments.every == 0 || step == first || step == last);
        if step > first {
            let clock = Instant::now();
            playback.step()?;
            if traced.is_some()
                || pictures.as_ref().is_some_and(Pictures::watches_steps)
                || step == last
            {
                playback.world().wait()?;
            }
            let events = playback.world().poll_events()?;
            stepping += clock.elapsed();
            log.as_mut().map_or(Ok(()), |log| log.write_events(&events, playback))?;
            bar.inc(1);
        }
        traced.map_or(Ok(()), |trace| trace.write_states(playback))?;
        pictures.as_mut().map_or(Ok(()), |pictures| pictures.observe(playback.world(), last))?;
        if step == last {
            break;
        } else if step > first && arguments.save_every.is_some_and(|every| step % every == 0) {
            arguments.save.iter().try_for_each(|path| playback.snapshot()?.save(path))?;
        }
    }
    // One that fails must not cost the others.
    let tables = [trace, log].map(|table| table.map_or(Ok(()), Table::finish));
    let drawn = pictures.map_or(Ok(()), |pictures| pictures.finish(playback.world()));
    tables.into_iter().chain([drawn]).collect::<Result<(), _>>()?;
    Ok(stepping)
}

fn positions(playback: &mut Playback) -> Result<HashMap<BodyHandle, Vec3>, Failure> {
    let bodies = playback.moving_bodies();
    let states = playback.world().states(&bodies)?;
    Ok(bodies.into_iter().zip(states.iter().map(|state| state.position)).collect())
}

fn report(playback: &mut Playback, step_time: Duration, sink: f32, drift: f32) -> Outcome {
    let world = playback.world();
    let (summary, info, steps) = (world.summary()?, world.backend(), world.steps());
    let compiling = world.engine().counters().compile_time.as_secs_f64();
    let ms_per_step = step_time.as_secs_f64() * 1e3;
    let hash = format!("{:016x}", summary.state_hash);
    let mut lines = vec![
        format!("backend       {}", backend_line(&info)),
        format!("steps         {steps} ({:.2} s)", time_of(steps, playback)),
        format!("bodies        {}, of which {} awake", summary.bodies, summary.awake),
        format!("contacts      {}", summary.contacts),
        format!("moved         at most {} down and {} sideways", distance(sink), distance(drift)),
        format!("penetration   at most {}", distance(summary.max_penetration)),
        format!("energy        {:.3} J kinetic", summary.kinetic_energy),
        format!("memory        {}", bytes(summary.memory_bytes as f64)),
        format!("state hash    {hash}"),
        format!("step time     {ms_per_step:.3} ms"),
    ];
    lines.extend(info.gpu.then(|| format!("compile time  {compiling:.2} s")));
    let lost = playback.world().lost()?;
    let lost: Vec<String> =
        lost.iter().filter_map(|&body| Some(playback.body_name(body)?.to_owned())).collect();
    if !lost.is_empty() {
        let names =
            lost[..lost.len().min(5)].join("`, `") + if lost.len() > 5 { "`, …" } else { "`" };
        note(format_args!(
            "warning: taken out, for leaving `world.bounds` or overflowing: `{names}"
        ));
        lines.push(format!("lost          {} bodies", lost.len()));
    }
    let (answers, queries) = super::answers::of(playback)?;
    lines.extend(answers);
    let json = json!({
        "backend": backend_word(&info),
        "adapter": info.name,
        "software_adapter": info.software,
        "steps": steps,
        "bodies": summary.bodies,
        "awake": summary.awake,
        "contacts": summary.contacts,
        "max_sink": number(sink),
        "max_drift": number(drift),
        "max_penetration": number(summary.max_penetration),
        "kinetic_energy": summary.kinetic_energy,
        "memory_bytes": summary.memory_bytes,
        "state_hash": hash,
        "ms_per_step": ms_per_step,
        "compile_ms": compiling * 1e3,
        "lost": lost,
        "queries": queries,
    });
    Ok(Output::new(lines, json))
}
