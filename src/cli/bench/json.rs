//! The report as JSON. `docs/commands.md` describes the keys.

use serde_json::{Value, json};

use super::report::{Report, Row};
use super::verdict;
use crate::cli::output::{backend_id, json_number};
use crate::cli::provenance::solver_settings;

pub fn as_json(report: &Report) -> Value {
    let Report { arguments, machine, baseline, verdict, rows } = report;
    let mut scenes = Vec::from_iter(rows.iter().map(|row| row.case.name.as_str()));
    scenes.dedup();
    json!({
        "passed": report.passed(),
        "backend": backend_id(&machine.backend),
        "adapter": machine.backend.name,
        "software_adapter": machine.backend.software,
        "api": machine.api,
        "driver": machine.driver,
        "os": machine.os,
        "cpu": machine.cpu,
        "debug_build": cfg!(debug_assertions),
        "compare": verdict.as_ref().map(|verdict| json!({
            "passed": verdict.is_ok(),
            "scenes": verdict::SCENES.map(|(name, _)| name),
            "problem": verdict.as_ref().err().map(|failure| &failure.problem),
            "command": verdict.as_ref().err().map(|failure| &failure.command),
        })),
        "baseline": baseline.as_ref().map(|baseline| json!({
            "version": baseline.version,
            "adapter": baseline.adapter,
            "tolerance": arguments.tolerance,
            "regressions": report.regressions(),
        })),
        "results": Vec::from_iter(rows.iter().map(|row| row_json(row, report))),
        "scene": scenes.join(" "),
        "version": env!("CARGO_PKG_VERSION"),
        "settings": shared_settings(report),
    })
}

fn row_json(row: &Row, report: &Report) -> Value {
    let measured = row.measurement();
    let summary = measured.map(|measured| measured.summary);
    json!({
        "scene": row.case.name,
        "bodies": row.case.bodies,
        "worlds": row.case.worlds,
        "backend": backend_id(&report.machine.backend),
        "ms_per_step": measured.map(|measured| measured.ms_per_step),
        "spread": measured.map(|measured| measured.spread),
        "memory_bytes": summary.map(|summary| summary.memory_bytes),
        "max_sink": measured.map(|measured| json_number(measured.max_sink)),
        "max_drift": measured.map(|measured| json_number(measured.max_drift)),
        "max_penetration": summary.map(|summary| json_number(summary.max_penetration)),
        "max_joint_error": summary.map(|summary| json_number(summary.max_joint_error)),
        "contacts": summary.map(|summary| summary.contacts),
        "state_hash": summary.map(|summary| format!("{:016x}", summary.state_hash)),
        "warnings": measured.map(|measured| &measured.warnings),
        "skip": row.case.skip,
        "steps": report.arguments.steps,
        "replays": measured.map(|measured| measured.replays),
        "baseline_ms_per_step": row.old_ms,
        "change": row.change(),
        "error": row.error().map(|(_, message)| message),
        "settings": solver_settings(&row.case.settings),
    })
}

/// The arguments, and the solver's settings. One in which the scenes differ is null.
fn shared_settings(report: &Report) -> Value {
    let all = report.rows.iter().map(|row| solver_settings(&row.case.settings));
    let shared = all.reduce(|mut shared, other| {
        shared.iter_mut().filter(|(key, value)| other[*key] != **value).for_each(|(_, value)| {
            *value = Value::Null;
        });
        shared
    });
    let mut settings = Value::Object(shared.unwrap_or_default());
    settings["bodies"] = json!(report.arguments.bodies);
    settings["set"] = json!(report.arguments.set);
    settings["metrics"] = json!(report.arguments.metrics);
    settings
}
