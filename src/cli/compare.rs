//! `flotsam compare`: checks the GPU against the CPU reference, and prints the report.

use serde_json::{Value, json};

use super::failure::Failure;
use super::options::{BackendName, Simulation};
use super::output::{Outcome, Output, format_distance, json_number, progress_bar};
use super::provenance::with_provenance;
use crate::compare::report::WHOLE_STEP;
use crate::compare::{self, Difference, FreeRuns, Report, Statistics};
use crate::pipeline::released_names::pass_id;
use crate::{PassGroup, Summary};

pub fn execute(simulation: &Simulation) -> Outcome {
    if simulation.backend == BackendName::Cpu {
        return Err(Failure::Usage(
            "`compare` runs both backends, so it does not take --backend cpu".into(),
        ));
    }
    let scene = simulation.scene()?;
    let steps = simulation.steps(&scene);
    let bar = progress_bar(3 * steps);
    let report = compare::run(&scene, simulation.backend()?, steps, || bar.inc(1))?;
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
            "{:<26}{:>8}{:>14}{:>20}{:>8}",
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
    lines.extend(report.free_runs.iter().flat_map(drift_lines));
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

fn drift_lines(FreeRuns { gpu, cpu, mean_distance, max_distance, .. }: &FreeRuns) -> [String; 4] {
    let (mean, max) = (format_distance(*mean_distance), format_distance(*max_distance));
    let [on_gpu, on_cpu] = [gpu, cpu].map(|summary| format_distance(summary.max_penetration));
    [
        "\nLeft to themselves, the two backends drift apart as rounding adds up:".to_owned(),
        format!("position      {mean} apart on average, {max} at most"),
        format!(
            "energy        {:.3} J on the GPU, {:.3} J on the CPU",
            gpu.kinetic_energy, cpu.kinetic_energy
        ),
        format!("penetration   {on_gpu} on the GPU, {on_cpu} on the CPU"),
    ]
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
        })),
    })
}
