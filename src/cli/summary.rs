//! The summary that `run` prints at its end. `docs/commands.md` describes the JSON keys.

use std::time::Duration;

use serde_json::json;

use super::failure::Failure;
use super::meter::{Meter, time_at};
use super::output::{
    Output, backend_id, backend_label, format_bytes, format_decimals, format_distance, json_number,
};
use super::queries;
use crate::{Metrics, Playback};

/// The warning about lost bodies names at most this many. The JSON has them all.
const MAX_LISTED_NAMES: usize = 5;

/// Summarises a run, in which a step took `step_time` on average. Also returns its warnings.
pub fn report(
    playback: &mut Playback,
    meter: &mut Meter,
    step_time: Duration,
) -> Result<(Output, Vec<String>), Failure> {
    let world = playback.world();
    // The summary comes first, so that its memory is the run's alone.
    let (summary, info, steps) = (world.summary()?, world.backend(), world.steps());
    let Metrics { max_sink: sink, max_drift: drift, max_tilt, .. } = meter.metrics(world)?;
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
        lines.push(format!("joint gap     at most {}", format_distance(summary.max_joint_error)));
    }
    let substeps = playback.world().settings().get_substeps();
    lines.push(format!(
        "solver        {substeps} substeps of at most {} sweeps at the end",
        summary.max_sweeps
    ));
    lines.extend(info.gpu.then(|| format!("compile time  {compile_seconds:.2} s")));
    let tilt = max_tilt.to_degrees();
    lines.push(format!("tilt          at most {}°", format_decimals(tilt.into(), 2)));
    lines.extend(meter.stopped_at.map(|time| format!("stopped       by --until, at {time} s")));
    let mut notes = Vec::new();
    let lost = playback.world().lost()?;
    let lost: Vec<String> =
        lost.iter().filter_map(|&body| Some(playback.body_name(body)?.to_owned())).collect();
    if !lost.is_empty() {
        let names = lost[..lost.len().min(MAX_LISTED_NAMES)].join("`, `");
        let ellipsis = if lost.len() > MAX_LISTED_NAMES { ", …" } else { "" };
        notes.push(format!(
            "bodies lost for leaving `world.bounds` or overflowing: `{names}`{ellipsis}"
        ));
        lines.push(format!("lost          {} bodies", lost.len()));
    }
    let warnings = playback.warnings()?;
    notes.extend(warnings.iter().cloned());
    let (query_lines, query_json) = queries::results(playback)?;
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
        "stopped_at": meter.stopped_at,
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
    Ok((Output::new(lines, json), notes))
}
