//! The summary that `run` prints at its end. `docs/commands.md` describes the JSON keys.

use std::collections::HashMap;
use std::time::Duration;

use glam::Vec3;
use serde_json::json;

use super::failure::Failure;
use super::output::{
    Outcome, Output, backend_id, backend_label, format_bytes, format_distance, json_number, note,
};
use super::queries;
use super::trace::time_at;
use crate::{BodyHandle, Playback, bench};

/// The warning about lost bodies names at most this many. The JSON has them all.
const MAX_LISTED_NAMES: usize = 5;

/// The position of each body that is not static.
pub type Positions = HashMap<BodyHandle, Vec3>;

pub fn positions(playback: &mut Playback) -> Result<Positions, Failure> {
    let bodies = playback.moving_bodies();
    let states = playback.world().states(&bodies)?;
    Ok(bodies.into_iter().zip(states.iter().map(|state| state.position)).collect())
}

/// The farthest that any body has moved down, and the farthest sideways.
pub fn max_sink_and_drift(start: &Positions, end: &Positions) -> (f32, f32) {
    bench::max_sink_and_drift(end.iter().filter_map(|(body, end)| Some(end - start.get(body)?)))
}

/// Summarises a run. `start` has the bodies' initial positions, and `step_time` is the mean wall
/// time of a step.
pub fn report(playback: &mut Playback, start: &Positions, step_time: Duration) -> Outcome {
    let (sink, drift) = max_sink_and_drift(start, &positions(playback)?);
    let world = playback.world();
    let (summary, info, steps) = (world.summary()?, world.backend(), world.steps());
    let compile_seconds = world.engine().counters().compile_time.as_secs_f64();
    let ms_per_step = step_time.as_secs_f64() * 1e3;
    let hash = format!("{:016x}", summary.state_hash);
    let mut lines = vec![
        format!("backend       {}", backend_label(&info)),
        format!("steps         {steps} ({:.2} s)", time_at(steps, playback)),
        format!("bodies        {}, of which {} awake", summary.bodies, summary.awake),
        format!("contacts      {}", summary.contacts),
        format!(
            "moved         at most {} down and {} sideways",
            format_distance(sink),
            format_distance(drift)
        ),
        format!("penetration   at most {}", format_distance(summary.max_penetration)),
        format!("energy        {:.3} J kinetic", summary.kinetic_energy),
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
    let lost = playback.world().lost()?;
    let lost: Vec<String> =
        lost.iter().filter_map(|&body| Some(playback.body_name(body)?.to_owned())).collect();
    if !lost.is_empty() {
        let names = lost[..lost.len().min(MAX_LISTED_NAMES)].join("`, `");
        let ellipsis = if lost.len() > MAX_LISTED_NAMES { ", …" } else { "" };
        note(format_args!(
            "warning: bodies lost for leaving `world.bounds` or overflowing: `{names}`{ellipsis}"
        ));
        lines.push(format!("lost          {} bodies", lost.len()));
    }
    let warnings = playback.warnings()?;
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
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
    Ok(Output::new(lines, json))
}
