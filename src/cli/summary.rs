//! The summary that `run` prints at its end. `docs/commands.md` describes the JSON keys.

use std::time::Duration;

use serde_json::{Value, json};

use super::failure::Failure;
use super::meter::{Meter, time_at};
use super::output::{
    Output, backend_id, backend_label, format_bytes, format_decimals, format_distance, json_number,
};
use super::queries;
use crate::scene::QueryResult;
use crate::{Metrics, Playback, Summary};

/// The warning about lost bodies names at most this many. The JSON has them all.
const MAX_LISTED_NAMES: usize = 5;
/// Of a batch's warnings, at most this many are printed. The JSON has them all.
const MAX_PRINTED_WARNINGS: usize = 12;
/// The keys that are the same for all worlds of a batch.
const SHARED_KEYS: [&str; 9] = [
    "backend",
    "adapter",
    "software_adapter",
    "steps",
    "stopped_at",
    "memory_bytes",
    "ms_per_step",
    "compile_ms",
    "substeps",
];

const SAME_WORLDS: &str = "all worlds have ended alike, as nothing in the scene depends on `world.seed`. \
                           To vary something else, such as `water.spectrum.seed`, use `flotsam study`";

/// How a run has ended, in one world or in all together.
struct Results {
    summary: Summary,
    metrics: Metrics,
    queries: Vec<(String, QueryResult)>,
    lost: Vec<String>,
    warnings: Vec<String>,
    stopped_at: Option<f64>,
    step_time: Duration,
}

/// Summarises a run, in which a step took `step_time` on average. Also returns its warnings. With
/// `lists_worlds`, the JSON has each world's results beside the totals.
pub fn report(
    playback: &mut Playback,
    meter: &mut Meter,
    step_time: Duration,
    lists_worlds: bool,
) -> Result<(Output, Vec<String>), Failure> {
    let world = playback.world();
    // The summary comes first, so that its memory is the run's alone.
    let (summary, metrics, lost) = (world.summary()?, meter.metrics(world)?, world.lost()?);
    let name_of = |&body| Some(playback.with_world(playback.body_name(body)?, body));
    let (lost, warnings) =
        (Vec::from_iter(lost.iter().filter_map(name_of)), playback.describe_warnings()?);

    let mut notes = Vec::new();
    if !lost.is_empty() {
        let names = lost[..lost.len().min(MAX_LISTED_NAMES)].join("`, `");
        let ellipsis = if lost.len() > MAX_LISTED_NAMES { ", …" } else { "" };
        notes.push(format!(
            "bodies lost for leaving `world.bounds` or overflowing: `{names}`{ellipsis}"
        ));
    }
    notes.extend(warnings.iter().take(MAX_PRINTED_WARNINGS).cloned());
    let unprinted = warnings.len().saturating_sub(MAX_PRINTED_WARNINGS);
    notes.extend((unprinted > 0).then(|| format!("--json lists {unprinted} more warnings")));

    let results = Results {
        summary,
        metrics,
        queries: playback.run_queries(&[0])?.remove(0),
        lost,
        warnings,
        stopped_at: meter.stopped_at,
        step_time,
    };
    let mut output = results.into_output(playback);
    if lists_worlds {
        let count = playback.world_count();
        let mut worlds = of_worlds(playback, meter, &Vec::from_iter(0..count), None, step_time)?;
        for json in worlds.iter_mut().filter_map(Value::as_object_mut) {
            json.retain(|key, _| !SHARED_KEYS.contains(&key.as_str()));
        }
        if count > 1 && worlds.iter().all(|json| json["state_hash"] == worlds[0]["state_hash"]) {
            notes.push(SAME_WORLDS.into());
        }
        output.lines.insert(1, format!("worlds        {count}"));
        output.json["state_hashes"] =
            worlds.iter().map(|json| json["state_hash"].clone()).collect();
        output.json["worlds"] = worlds.into();
    }
    Ok((output, notes))
}

/// For each of these worlds of a batch, the JSON that it would have given alone, but with an equal share
/// of the batch's time and memory.
pub fn of_worlds(
    playback: &mut Playback,
    meter: &mut Meter,
    worlds: &[usize],
    stopped_at: Option<f64>,
    step_time: Duration,
) -> Result<Vec<Value>, Failure> {
    let (count, batch) = (playback.world_count(), playback.world());
    let (summaries, metrics) = (batch.summary_by_world()?, meter.metrics_by_world(batch)?);
    let (all_lost, all_warnings) = (batch.lost()?, batch.warnings()?.to_vec());
    let (mut lost, mut warnings) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for body in all_lost {
        lost[playback.home_of(body)].extend(playback.body_name(body).map(str::to_owned));
    }
    for warning in all_warnings {
        warnings[playback.home_of(warning.body)].push(playback.describe(&warning, false));
    }
    let queries = playback.run_queries(worlds)?;
    let json_of = |(&world, queries): (&usize, _)| {
        let results = Results {
            summary: summaries[world],
            metrics: metrics[world],
            queries,
            lost: std::mem::take(&mut lost[world]),
            warnings: std::mem::take(&mut warnings[world]),
            stopped_at,
            step_time: step_time / count as u32,
        };
        results.into_output(playback).json
    };
    Ok(worlds.iter().zip(queries).map(json_of).collect())
}

impl Results {
    fn into_output(self, playback: &mut Playback) -> Output {
        let Self { summary, metrics, queries, lost, warnings, stopped_at, step_time } = self;
        let Metrics { max_sink: sink, max_drift: drift, max_tilt, .. } = metrics;
        let world = playback.world();
        let (info, steps) = (world.backend(), world.steps());
        let compile_seconds = world.engine().counters().compile_time.as_secs_f64();
        let ms_per_step = step_time.as_secs_f64() * 1e3;
        let hash = format!("{:016x}", summary.state_hash);
        let mut lines = vec![
            format!("backend       {}", backend_label(&info)),
            format!("steps         {steps} ({:.2} s)", time_at(steps, world)),
            format!("bodies        {}, of which {} awake", summary.bodies, summary.awake),
            format!("contacts      {}", summary.contacts),
            format!(
                "moved         at most {} down and {} sideways",
                format_distance(sink),
                format_distance(drift)
            ),
            format!("penetration   at most {}", format_distance(summary.max_penetration)),
            format!("energy        {} J kinetic", format_decimals(summary.kinetic_energy, 3)),
            format!("memory        {}", format_bytes(summary.memory_bytes as f64)),
            format!("state hash    {hash}"),
            format!("step time     {ms_per_step:.3} ms"),
        ];
        if summary.max_joint_error > 0.0 {
            lines.push(format!(
                "joint gap     at most {}",
                format_distance(summary.max_joint_error)
            ));
        }
        let substeps = playback.world().settings().get_substeps();
        lines.push(format!(
            "solver        {substeps} substeps of at most {} sweeps at the end",
            summary.max_sweeps
        ));
        lines.extend(info.gpu.then(|| format!("compile time  {compile_seconds:.2} s")));
        let tilt = max_tilt.to_degrees();
        lines.push(format!("tilt          at most {}°", format_decimals(tilt.into(), 2)));
        lines.extend(stopped_at.map(|time| format!("stopped       by --until, at {time} s")));
        lines.extend((!lost.is_empty()).then(|| format!("lost          {} bodies", lost.len())));
        let (query_lines, query_json) = queries::results(playback, queries);
        lines.extend(query_lines);
        let json = json!({
            "backend": backend_id(&info),
            "adapter": info.name,
            "software_adapter": info.software,
            "steps": steps,
            "bodies": summary.bodies,
            "awake": summary.awake,
            "contacts": summary.contacts,
            "max_sink": json_number(sink),
            "max_drift": json_number(drift),
            "max_tilt": json_number(tilt),
            "stopped_at": stopped_at,
            "max_penetration": json_number(summary.max_penetration),
            "kinetic_energy": summary.kinetic_energy,
            "memory_bytes": summary.memory_bytes,
            "state_hash": hash,
            "ms_per_step": ms_per_step,
            "compile_ms": compile_seconds * 1e3,
            "lost": lost,
            "queries": query_json,
            "max_joint_error": json_number(summary.max_joint_error),
            "substeps": substeps,
            "max_sweeps": summary.max_sweeps,
            "warnings": warnings,
        });
        Output::new(lines, json)
    }
}
