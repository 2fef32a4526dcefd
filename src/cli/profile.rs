//! `flotsam profile`: times each pass, counts the bytes that it moves, and lists the memory of each buffer.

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
use crate::profile::{self, BufferSize, PassTime, Report, Spread};

const DEFAULT_STEPS: u64 = 120;
/// The text lists the buffers that have at least this share of the memory.
const MIN_BUFFER_SHARE: f64 = 0.02;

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
    let lines = [pass_lines, step_lines, counter_lines, buffer_lines, sleep_lines]
        .iter()
        .flat_map(|section| section(&report))
        .collect();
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

/// The bytes that these passes move in a step.
fn total_bytes(passes: &[PassTime]) -> f64 {
    passes.iter().map(|pass| pass.bytes_per_step).sum()
}

fn bytes_per_body(report: &Report) -> Option<f64> {
    (report.bodies > 0.0).then(|| total_bytes(&report.passes) / report.bodies)
}

fn is_hardware(report: &Report) -> bool {
    report.backend.gpu && !report.backend.software
}

/// The bytes per second that these passes reach. Only a real GPU's is given.
fn bandwidth(passes: &[PassTime], report: &Report) -> Option<f64> {
    let seconds = total_time(passes) / 1e3;
    (is_hardware(report) && seconds > 0.0).then(|| total_bytes(passes) / seconds)
}

/// The table of passes, with a subtotal at the head of each group.
fn pass_lines(report: &Report) -> Vec<String> {
    let mut heading = format!(
        "{:<28}{:>12}{:>11}{:>8}{:>9}{:>9}{:>9}{:>14}",
        "pass", "calls / step", "ms / step", "share", "min", "median", "max", "moved / step"
    );
    if is_hardware(report) {
        heading += &format!("{:>9}", "GB/s");
    }
    let mut lines =
        vec![format!("{}, {} steps\n", backend_label(&report.backend), report.steps), heading];
    let row = |label: &str, calls: &str, spread: &str, passes: &[PassTime]| {
        let (ms, bytes) = (total_time(passes), format_bytes(total_bytes(passes)));
        let percent = 100.0 * share(ms, report);
        let rate = bandwidth(passes, report).map(|rate| format!("{:>9.1}", rate / 1e9));
        let rate = rate.unwrap_or_default();
        format!("{label:<28}{calls:>12}{ms:>11.3}{percent:>7.1}%{spread:>27}{bytes:>14}{rate}")
    };
    for passes in report.passes.chunk_by(|a, b| a.group == b.group) {
        lines.push(row(passes[0].group.name(), "", "", passes));
        lines.extend(passes.iter().map(|pass| {
            let calls = format!("{:.1}", pass.calls_per_step);
            let Spread { min, median, max } = pass.spread;
            let spread = [min, median, max].map(|time| format!("{:>9.3}", milliseconds(time)));
            row(&format!("  {}", pass.name), &calls, &spread.concat(), &[*pass])
        }));
    }
    lines
}

fn step_lines(report: &Report) -> Vec<String> {
    let step_time = milliseconds(report.time_per_step);
    let moved = format_bytes(total_bytes(&report.passes));
    let per_body =
        bytes_per_body(report).map(|bytes| format!(", {} per body", format_bytes(bytes)));
    let mut lines = vec![
        format!("\nstep time       {step_time:.3} ms, with the passes untimed"),
        format!("moved           {moved} per step{}", per_body.unwrap_or_default()),
    ];
    if let Some(reached) = bandwidth(&report.passes, report) {
        let copy = report.copy_bytes_per_second.map(|copy| {
            format!(", {:.0}% of a plain copy's {:.1} GB/s", 100.0 * reached / copy, copy / 1e9)
        });
        let (reached, copy) = (reached / 1e9, copy.unwrap_or_default());
        lines.push(format!("bandwidth       {reached:.1} GB/s in the passes{copy}"));
    }
    lines
}

/// A note if sleep has made the steps cheaper than the scene's size suggests.
fn sleep_lines(report: &Report) -> Vec<String> {
    let asleep = report.sleeping_bodies / report.bodies.max(1.0);
    let mut findings = Vec::new();
    if asleep > 0.5 {
        findings.push(format!("{:.0}% of the bodies were asleep", 100.0 * asleep));
    }
    if report.idle_steps > 0 && report.bodies > 0.0 {
        let Report { idle_steps, steps, .. } = report;
        findings
            .push(format!("{idle_steps} of the {steps} steps ran no passes, as nothing was awake"));
    }
    if findings.is_empty() {
        return Vec::new();
    }
    vec![
        format!("\nnote: {}.", findings.join(", and ")),
        "To measure the world awake, add `--set world.sleep=false`.".into(),
    ]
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
    let total = total_memory(report);
    let in_use = report.buffers.iter().filter(|buffer| buffer.bytes > 0);
    let (large, small): (Vec<&BufferSize>, _) =
        in_use.partition(|buffer| buffer.bytes as f64 >= MIN_BUFFER_SHARE * total as f64);
    let row = |name: &str, bytes: u64| format!("{name:<28}{:>12}", format_bytes(bytes as f64));
    let mut lines = vec![format!("\n{:<28}{:>12}", "buffer", "memory")];
    lines.extend(large.iter().map(|buffer| row(buffer.name, buffer.bytes)));
    match small[..] {
        [] => {}
        [only] => lines.push(row(only.name, only.bytes)),
        _ => {
            let bytes = small.iter().map(|buffer| buffer.bytes).sum();
            lines.push(row(&format!("{} smaller buffers", small.len()), bytes));
        }
    }
    lines.push(row("total", total));
    lines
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
            "min_ms": milliseconds(pass.spread.min),
            "median_ms": milliseconds(pass.spread.median),
            "max_ms": milliseconds(pass.spread.max),
            "bytes_moved_per_step": pass.bytes_per_step,
            "bytes_per_second": bandwidth(&[*pass], report),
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
        "bodies": report.bodies,
        "sleeping_bodies": report.sleeping_bodies,
        "idle_steps": report.idle_steps,
        "bytes_moved_per_step": total_bytes(&report.passes),
        "bytes_moved_per_body": bytes_per_body(report),
        "bytes_per_second": bandwidth(&report.passes, report),
        "copy_bytes_per_second": report.copy_bytes_per_second,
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BackendInfo, PassGroup};

    /// One pass that moves 3 GB in 2 ms, for 1,000 bodies.
    fn report(software: bool) -> Report {
        let time = Duration::from_millis(2);
        let pass = PassTime {
            name: "solve_contacts",
            group: PassGroup::Solver,
            calls_per_step: 1.0,
            time_per_step: time,
            spread: Spread { min: time, median: time, max: time },
            bytes_per_step: 3e9,
        };
        let sizes = [("manifolds", 975), ("states", 15), ("pairs", 10), ("joints", 0)];
        Report {
            backend: BackendInfo { name: "a device".into(), gpu: true, software },
            steps: 10,
            time_per_step: time,
            counters: Default::default(),
            buffers: sizes.map(|(name, bytes)| BufferSize { name, bytes }).into(),
            passes: vec![pass],
            calls: Vec::new(),
            bodies: 1000.0,
            sleeping_bodies: 0.0,
            idle_steps: 0,
            copy_bytes_per_second: (!software).then_some(2e12),
        }
    }

    #[test]
    fn only_hardware_shows_a_bandwidth() {
        let text = |report| [pass_lines(report), step_lines(report)].concat().join("\n");
        let [hardware, software] = [false, true].map(report);
        assert!(text(&hardware).contains("3.0 GB   1500.0\n"));
        assert!(
            text(&hardware).contains("1500.0 GB/s in the passes, 75% of a plain copy's 2000.0")
        );
        assert!(text(&software).contains("3.0 GB per step, 3.0 MB per body"));
        assert!(!text(&software).contains("GB/s") && !text(&software).contains("1500"));
        assert!(as_json(&software)["passes"][0]["bytes_per_second"].is_null());
    }

    #[test]
    fn small_buffers_share_a_line_of_the_text_but_not_of_the_json() {
        let lines = buffer_lines(&report(true));
        let words = |line: &String| Vec::from_iter(line.split_whitespace()).join(" ");
        let rows = Vec::from_iter(lines[1..].iter().map(words));
        assert_eq!(rows, ["manifolds 975 B", "2 smaller buffers 25 B", "total 1.0 kB"]);
        assert_eq!(as_json(&report(true))["buffers"].as_array().unwrap().len(), 4);
    }

    #[test]
    fn a_world_that_mostly_sleeps_gets_a_note() {
        let note = |sleeping_bodies, idle_steps| {
            sleep_lines(&Report { sleeping_bodies, idle_steps, ..report(true) }).concat()
        };
        assert_eq!(note(400.0, 0), "");
        assert!(note(900.0, 0).contains("90% of the bodies were asleep"));
        assert!(note(400.0, 4).contains("4 of the 10 steps ran no passes"));
        assert!(note(400.0, 4).contains("--set world.sleep=false"));
    }
}
