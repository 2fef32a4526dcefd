//! `flotsam compare`: checks the GPU against the CPU reference, and prints the report.

use std::fs;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::drift;
use super::failure::Failure;
use super::files::OutputFiles;
use super::options::{BackendName, Simulation};
use super::output::{Outcome, Output, json_number, note, progress_bar};
use super::provenance::with_provenance;
use crate::compare::report::WHOLE_STEP;
use crate::compare::{self, Difference, Report, Statistics};
use crate::pipeline::released_names::pass_id;
use crate::{PassGroup, Summary, io};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    simulation: Simulation,
    /// Draw how the free runs drift apart, as an SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

pub fn execute(Arguments { simulation, plot }: &Arguments) -> Outcome {
    if simulation.backend == BackendName::Cpu {
        return Err(Failure::Usage(
            "`compare` runs both backends, so it does not take --backend cpu".into(),
        ));
    }
    let scene = simulation.scene()?;
    let steps = simulation.steps(&scene);
    if steps == 0 {
        note("warning: there is no step to run, so only the set-up is compared");
    }
    let files = OutputFiles { simulation, scene: &scene };
    plot.iter().try_for_each(|path| files.check_writable(path))?;
    let bar = progress_bar(3 * steps);
    let report = compare::run(&scene, simulation.backend()?, steps, || bar.inc(1))?;
    // A difference leaves no drift to draw, and an older plot is worth more than an empty one.
    if let Some(path) = plot.as_ref().filter(|_| report.difference.is_none()) {
        let written =
            io::plot::svg(&drift::charts(&report.drift)).and_then(|svg| fs::write(path, svg));
        written.map_err(|error| Failure::Write(path.clone(), error))?;
    }
    let output = Output {
        lines: lines(&report),
        json: as_json(&report),
        status: u8::from(!report.passed()),
    };
    Ok(with_provenance(output, simulation, &scene))
}

fn lines(report: &Report) -> Vec<String> {
    let mut lines = vec![
        format!("{} against the CPU reference, {} steps\n", report.adapter, report.steps),
        format!(
            "{:<28}{:>8}{:>14}{:>20}{:>8}",
            "pass", "calls", "records", "error / tolerance", "ties"
        ),
    ];
    let row = |label: &str, statistics: &Statistics| {
        let Statistics { calls, records, max_error_over_tolerance, ties } = statistics;
        format!("{label:<26}{calls:>8}{records:>14}{max_error_over_tolerance:>20.3}{ties:>8}")
    };
    for passes in report.passes.chunk_by(|a, b| a.group == b.group) {
        lines.push(passes[0].group.name().to_owned());
        lines.extend(passes.iter().map(|pass| row(&format!("  {}", pass.name), &pass.statistics)));
    }
    lines.push(row(WHOLE_STEP, &report.whole_step));
    lines.extend(report.free_runs.iter().flat_map(|ends| drift::lines(&report.drift, ends)));
    lines.push(match &report.difference {
        Some(Difference { step, pass, body, detail }) => {
            let body = body.as_ref().map_or(String::new(), |name| format!(", body `{name}`"));
            format!("\nFAILED in step {step}, pass `{pass}`{body}: {detail}")
        }
        None if report.passed() => {
            "\nPASSED. The checked run and the GPU's free run end on the same hash.".to_owned()
        }
        None => {
            "\nFAILED: the checked run and the GPU's free run end on different hashes.".to_owned()
        }
    });
    lines
}

fn as_json(report: &Report) -> Value {
    let row = |name: &'static str, group: Option<PassGroup>, statistics: &Statistics| {
        json!({
            "pass": pass_id(name),
            "name": name,
            "group": group.map(PassGroup::name),
            "calls": statistics.calls,
            "records": statistics.records,
            "worst_error_over_tolerance": json_number(statistics.max_error_over_tolerance),
            "ties": statistics.ties,
        })
    };
    let passes =
        report.passes.iter().map(|pass| row(pass.name, Some(pass.group), &pass.statistics));
    let passes = Vec::from_iter(passes.chain([row(WHOLE_STEP, None, &report.whole_step)]));
    let free_run = |summary: &Summary| {
        json!({
            "state_hash": format!("{:016x}", summary.state_hash),
            "kinetic_energy": summary.kinetic_energy,
            "max_penetration": json_number(summary.max_penetration),
        })
    };
    json!({
        "passed": report.passed(),
        "adapter": report.adapter,
        "steps": report.steps,
        "passes": passes,
        "difference": report.difference.as_ref().map(|difference| json!({
            "step": difference.step,
            "pass": pass_id(difference.pass),
            "name": difference.pass,
            "body": difference.body,
            "detail": difference.detail,
        })),
        "state_hash": report.free_runs.as_ref().map(|runs| format!("{:016x}", runs.checked_hash)),
        "free_runs": report.free_runs.as_ref().map(|runs| json!({
            "gpu": free_run(&runs.gpu),
            "cpu": free_run(&runs.cpu),
            "mean_distance": json_number(runs.mean_distance),
            "max_distance": json_number(runs.max_distance),
            "drift": Vec::from_iter(report.drift.iter().map(drift::as_json)),
            "meaning": drift::meaning(&report.drift),
        })),
    })
}
