use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use glam::{Vec3, Vec3Swizzles};
use serde_json::json;

use super::options::Simulation;
use super::output::{Output, backend_line, backend_word, bytes, distance, note, number, progress};
use super::pictures::{self, Pictures};
use super::trace::{EVENT_COLUMNS, STATE_COLUMNS, Table, time_of};
use super::{Failure, Outcome};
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
    #[command(flatten)]
    pictures: pictures::Arguments,
}

pub fn execute(arguments: &Arguments) -> Outcome {
    let Arguments { trace, events, pictures, .. } = arguments;
    let files: Vec<_> =
        [trace, events, &pictures.png, &pictures.record].into_iter().flatten().collect();
    if (1..files.len()).any(|k| files[..k].contains(&files[k])) {
        return Err(Failure::Usage(
            "--trace, --events, --png and --record need a file each".into(),
        ));
    }
    pictures.check()?;
    let mut simulation = pictures.views.suit(&arguments.simulation)?;
    simulation.set.extend(arguments.events.as_ref().map(|_| "world.events=true".to_owned()));
    let scene = simulation.scene()?;
    let mut playback = simulation.start(&scene)?;
    let start = positions(&mut playback)?;
    let pictures = Pictures::open(pictures, &simulation, &scene, &mut playback)?;
    let stepping = advance(arguments, &mut playback, pictures, simulation.steps(&scene))?;

    let end = positions(&mut playback)?;
    let lost =
        end.iter().filter(|(_, position)| !position.is_finite()).map(|(&body, _)| body).min();
    let moves = end.iter().filter_map(|(body, end)| Some(end - start.get(body)?));
    let (sink, drift) = moves.fold((0.0_f32, 0.0_f32), |(sink, drift), by| {
        (sink.max(0.0 - by.y), drift.max(by.xz().length()))
    });
    if let Some(name) = lost.and_then(|body| playback.name(body)) {
        note(format_args!("error: the position of `{name}` is no longer a finite number"));
    }
    Ok(Output { succeeded: lost.is_none(), ..report(&mut playback, stepping, sink, drift)? })
}

/// Returns the time spent on stepping alone.
fn advance(
    arguments: &Arguments,
    playback: &mut Playback,
    mut pictures: Option<Pictures>,
    steps: u64,
) -> Result<Duration, Failure> {
    let create = |path: &Option<PathBuf>, columns| {
        path.as_ref().map(|path| Table::create(&arguments.simulation, path, columns)).transpose()
    };
    let (mut trace, mut log) =
        (create(&arguments.trace, STATE_COLUMNS)?, create(&arguments.events, EVENT_COLUMNS)?);
    let bar = progress(steps);
    let mut stepping = Duration::ZERO;
    for step in 0..=steps {
        let traced = trace.as_mut().filter(|_| step % arguments.every == 0 || step == steps);
        if step > 0 {
            let clock = Instant::now();
            playback.step()?;
            if traced.is_some()
                || pictures.as_ref().is_some_and(Pictures::watches_steps)
                || step == steps
            {
                playback.world().wait()?;
            }
            let events = playback.world().poll_events()?;
            stepping += clock.elapsed();
            log.as_mut().map_or(Ok(()), |log| log.write_events(&events, playback))?;
            bar.inc(1);
        }
        traced.map_or(Ok(()), |trace| trace.write_states(playback))?;
        pictures.as_mut().map_or(Ok(()), |pictures| pictures.observe(playback.world(), steps))?;
    }
    trace.into_iter().chain(log).try_for_each(Table::finish)?;
    pictures.map_or(Ok(()), |pictures| pictures.finish(playback.world()))?;
    Ok(stepping)
}

fn positions(playback: &mut Playback) -> Result<HashMap<BodyHandle, Vec3>, Failure> {
    let bodies = playback.moving_bodies();
    let states = playback.world().states(&bodies)?;
    Ok(bodies.into_iter().zip(states.iter().map(|state| state.position)).collect())
}

fn report(playback: &mut Playback, stepping: Duration, sink: f32, drift: f32) -> Outcome {
    let world = playback.world();
    let (summary, info, steps) = (world.summary()?, world.backend(), world.steps());
    let compiling = world.engine().counters().compile_time.as_secs_f64();
    let ms_per_step = stepping.as_secs_f64() * 1e3 / steps.max(1) as f64;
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
        "queries": queries,
    });
    Ok(Output::new(lines, json))
}
