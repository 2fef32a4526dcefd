//! `flotsam profile`: times each pass, and lists the memory of each buffer.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::{Value, json};

use super::failure::Failure;
use super::files::OutputFiles;
use super::options::Simulation;
use super::output::{Outcome, Output, backend_id, backend_label, format_bytes, progress_bar};
use super::provenance::with_provenance;
use crate::pipeline::released_names::{buffer_id, pass_id};
use crate::profile::{self, BufferSize, PassTime, Report};

const DEFAULT_STEPS: u64 = 120;

#[derive(Args)]
#[command(mut_arg("steps", |steps| steps.help("How many steps to measure [default: 120]")))]
pub struct Arguments {
    #[command(flatten)]
    simulation: Simulation,
    /// Run this many steps before measuring, so that contacts have formed
    #[arg(long, value_name = "N", default_value = "0")]
    skip: u32,
    /// Write every call of every pass as a Chrome trace, which Perfetto opens
    #[arg(long, value_name = "FILE")]
    chrome_trace: Option<PathBuf>,
}

pub fn execute(arguments: &Arguments) -> Outcome {
    let simulation = &arguments.simulation;
    let scene = simulation.scene()?;
    let steps = simulation.requested_steps(&scene).unwrap_or(DEFAULT_STEPS);
    if steps == 0 {
        return Err(Failure::Usage("`profile` needs at least one step".into()));
    }
    let playback = simulation.start(&scene)?;
    let trace = arguments
        .chrome_trace
        .as_ref()
        .map(|path| OutputFiles { simulation, scene: &scene }.create(path).map(|file| (path, file)))
        .transpose()?;

    let skip = u64::from(arguments.skip);
    let bar = progress_bar(2 * (skip + steps));
    let report = profile::runs::run_from(&scene, playback, skip..skip + steps, || bar.inc(1))?;
    if let Some((path, file)) = trace {
        write_chrome_trace(file, &report).map_err(|error| Failure::Write(path.clone(), error))?;
    }
    let lines = [pass_lines(&report), counter_lines(&report), buffer_lines(&report)].concat();
    Ok(with_provenance(Output::new(lines, as_json(&report)), simulation, &scene))
}

/// Writes Chrome's trace event format, whose times are in microseconds.
fn write_chrome_trace(mut file: impl Write, report: &Report) -> io::Result<()> {
    let args = json!({ "name": report.backend.name });
    let title = json!({ "ph": "M", "name": "process_name", "pid": 1, "args": args });
    write!(file, "{{\"traceEvents\":[\n{title}")?;
    for call in &report.calls {
        let [start, duration] =
            [call.start, call.duration].map(|time| time.as_nanos() as f64 / 1e3);
        let event = json!({ "ph": "X", "name": call.name, "pid": 1, "tid": 1, "ts": start, "dur": duration });
        write!(file, ",\n{event}")?;
    }
    writeln!(file, "\n]}}")?;
    file.flush()
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// The milliseconds that these passes take in a step.
fn total_time(passes: &[PassTime]) -> f64 {
    passes.iter().map(|pass| milliseconds(pass.time_per_step)).sum()
}

/// The fraction of all passes' time that `ms` is.
fn share(ms: f64, report: &Report) -> f64 {
    ms / total_time(&report.passes).max(f64::MIN_POSITIVE)
}

fn total_memory(report: &Report) -> u64 {
    report.buffers.iter().map(|buffer| buffer.bytes).sum()
}

/// The table of passes, with a subtotal at the head of each group.
fn pass_lines(report: &Report) -> Vec<String> {
    let mut lines = vec![
        format!("{}, {} steps\n", backend_label(&report.backend), report.steps),
        format!("{:<26}{:>12}{:>12}{:>9}", "pass", "calls / step", "ms / step", "share"),
    ];
    let row = |label: &str, calls: &str, ms: f64| {
        format!("{label:<26}{calls:>12}{ms:>12.3}{:>8.1}%", 100.0 * share(ms, report))
    };
    for passes in report.passes.chunk_by(|a, b| a.group == b.group) {
        lines.push(row(passes[0].group.name(), "", total_time(passes)));
        lines.extend(passes.iter().map(|pass| {
            let calls = format!("{:.1}", pass.calls_per_step);
            row(&format!("  {}", pass.name), &calls, milliseconds(pass.time_per_step))
        }));
    }
    let step_time = milliseconds(report.time_per_step);
    lines.push(format!("\nstep time       {step_time:.3} ms, with the passes untimed"));
    lines
}

fn counter_lines(report: &Report) -> Vec<String> {
    if !report.backend.gpu {
        return Vec::new();
    }
    let (counters, per_step) = (&report.counters, |total: u64| total as f64 / report.steps as f64);
    vec![
        format!("dispatches      {:.1} per step", per_step(counters.dispatches)),
        format!("uploaded        {} per step", format_bytes(per_step(counters.bytes_uploaded))),
        format!("read back       {} per step", format_bytes(per_step(counters.bytes_read_back))),
        format!("redone steps    {}", counters.redone_steps),
        format!("waits           {}", counters.waits),
        format!(
            "made            {} buffers, {} bind groups",
            counters.buffers_made, counters.bind_groups_made
        ),
    ]
}

fn buffer_lines(report: &Report) -> Vec<String> {
    let in_use = report.buffers.iter().filter(|buffer| buffer.bytes > 0);
    let sizes =
        in_use.map(|buffer| (buffer.name, buffer.bytes)).chain([("total", total_memory(report))]);
    let rows = sizes.map(|(name, size)| format!("{name:<26}{:>12}", format_bytes(size as f64)));
    std::iter::once(format!("\n{:<26}{:>12}", "buffer", "memory")).chain(rows).collect()
}

fn as_json(report: &Report) -> Value {
    let pass = |pass: &PassTime| {
        let ms = milliseconds(pass.time_per_step);
        json!({
            "pass": pass_id(pass.name),
            "name": pass.name,
            "group": pass.group.name(),
            "calls_per_step": (pass.calls_per_step * 1e6).round() / 1e6,
            "ms_per_step": ms,
            "share": share(ms, report),
        })
    };
    let buffer = |&BufferSize { name, bytes }| json!({ "buffer": buffer_id(name), "name": name, "bytes": bytes });
    let (counters, per_step) = (&report.counters, |total: u64| total as f64 / report.steps as f64);
    json!({
        "backend": backend_id(&report.backend),
        "adapter": report.backend.name,
        "software_adapter": report.backend.software,
        "steps": report.steps,
        "ms_per_step": milliseconds(report.time_per_step),
        "passes": Vec::from_iter(report.passes.iter().map(pass)),
        "dispatches_per_step": per_step(counters.dispatches),
        "bytes_uploaded_per_step": per_step(counters.bytes_uploaded),
        "bytes_read_back_per_step": per_step(counters.bytes_read_back),
        "redone_steps": counters.redone_steps,
        "waits": counters.waits,
        "buffers_made": counters.buffers_made,
        "bind_groups_made": counters.bind_groups_made,
        "memory_bytes": total_memory(report),
        "buffers": Vec::from_iter(report.buffers.iter().map(buffer)),
    })
}
