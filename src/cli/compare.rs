use serde_json::{Value, json};

use super::failure::Failure;
use super::options::{BackendName, Simulation};
use super::output::{Outcome, Output, distance, number, progress};
use crate::Summary;
use crate::backend::gpu;
use crate::compare::{self, FreeRuns, Report, Tally, WHOLE_STEP};

pub fn execute(simulation: &Simulation) -> Outcome {
    if simulation.backend == BackendName::Cpu {
        return Err(Failure::Usage(
            "`compare` runs both backends, so it does not take --backend cpu".into(),
        ));
    }
    let scene = simulation.scene()?;
    let context = gpu::open(simulation.adapter.as_deref().unwrap_or(""))?;
    let steps = simulation.steps(&scene);
    let bar = progress(3 * steps);
    let report = compare::run(&scene, &context, steps, || bar.inc(1))?;
    Ok(Output { lines: lines(&report), json: as_json(&report), status: u8::from(!report.passed()) })
}

fn rows(report: &Report) -> impl Iterator<Item = (&'static str, &Tally)> {
    let passes = report.findings.passes.iter().map(|(pass, tally)| (pass.name(), tally));
    passes.chain([(WHOLE_STEP, &report.findings.whole_step)])
}

fn lines(report: &Report) -> Vec<String> {
    let mut lines = vec![
        format!("{} against the CPU reference, {} steps\n", report.adapter, report.steps),
        format!(
            "{:<14}{:>8}{:>14}{:>20}{:>8}",
            "pass", "calls", "records", "error / tolerance", "ties"
        ),
    ];
    lines.extend(rows(report).map(|(name, Tally { calls, records, worst, ties })| {
        format!("{name:<14}{calls:>8}{records:>14}{worst:>20.3}{ties:>8}")
    }));
    if let Some(FreeRuns { gpu, cpu, mean_distance, most_distance, .. }) = &report.free_runs {
        let (mean, most) = (distance(*mean_distance), distance(*most_distance));
        let [on_gpu, on_cpu] = [gpu, cpu].map(|summary| distance(summary.max_penetration));
        lines.extend([
            "\nLeft to themselves, the two backends drift apart as rounding adds up:".to_owned(),
            format!("position      {mean} apart on average, {most} at most"),
            format!(
                "energy        {:.3} J on the GPU, {:.3} J on the CPU",
                gpu.kinetic_energy, cpu.kinetic_energy
            ),
            format!("penetration   {on_gpu} on the GPU, {on_cpu} on the CPU"),
        ]);
    }
    lines.push(match &report.findings.difference {
        Some(difference) => {
            let body =
                report.body.as_ref().map_or(String::new(), |name| format!(", body `{name}`"));
            format!(
                "\nFAILED in step {}, pass `{}`{body}: {}",
                difference.step, difference.pass, difference.detail
            )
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
    let row = |(name, tally): (&str, &Tally)| json!({ "pass": name, "calls": tally.calls, "records": tally.records, "worst_error_over_tolerance": number(tally.worst), "ties": tally.ties });
    let free_run = |summary: &Summary| json!({ "state_hash": format!("{:016x}", summary.state_hash), "kinetic_energy": summary.kinetic_energy, "max_penetration": number(summary.max_penetration) });
    json!({
        "passed": report.passed(),
        "adapter": report.adapter,
        "steps": report.steps,
        "passes": rows(report).map(row).collect::<Vec<_>>(),
        "difference": report.findings.difference.as_ref().map(|difference| json!({
            "step": difference.step, "pass": difference.pass, "body": report.body, "detail": difference.detail,
        })),
        "state_hash": report.free_runs.as_ref().map(|runs| format!("{:016x}", runs.checked_hash)),
        "free_runs": report.free_runs.as_ref().map(|runs| json!({
            "gpu": free_run(&runs.gpu),
            "cpu": free_run(&runs.cpu),
            "mean_distance": number(runs.mean_distance),
            "max_distance": number(runs.most_distance),
        })),
    })
}
