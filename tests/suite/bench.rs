//! `flotsam bench`, run as a user would. No test asserts a time.

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::cli::{command, failure, json};
use crate::support::*;

const BALL: &str = "[[body]]\ncollider = { shape = 'sphere' }";

/// A benchmark of a few steps on the CPU, in `folder`.
fn quick(arguments: &str, folder: &TempDir) -> Command {
    let mut command = command(&format!("bench --backend cpu --skip 1 --steps 2 {arguments}"));
    command.current_dir(folder);
    command
}

fn folder_with(name: &str, contents: impl AsRef<[u8]>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), contents).unwrap();
    folder
}

/// The exit code, the standard output and the standard error.
fn outcome(command: &mut Command) -> (i32, String, String) {
    let Output { status, stdout, stderr } = command.output().unwrap();
    (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

fn baseline(bodies: u64, ms_per_step: f64) -> Value {
    let row = json!({ "scene": "stacks", "bodies": bodies, "backend": "cpu", "ms_per_step": ms_per_step });
    json!({ "results": [row] })
}

#[test]
fn each_scene_has_a_row_for_each_size_that_it_can_take() {
    let folder = folder_with("ball.toml", BALL);
    let report = json(&mut quick("stacks ball.toml --bodies 10,20,10", &folder));
    let rows = report["results"].as_array().unwrap();
    let keys = Vec::from_iter(rows.iter().map(|row| json!([row["scene"], row["bodies"]])));
    assert_eq!(json!(keys), json!([["stacks", 10], ["stacks", 20], ["ball.toml", 1]]));
    assert_eq!(report["scene"], "stacks ball.toml");
    assert_eq!(report["settings"]["sleep"], false);
    assert_eq!(report["compare"], Value::Null);
}

#[test]
fn however_often_it_replays_a_scene_it_ends_where_run_does() {
    let report = json(&mut command("bench stacks --bodies 10 --backend cpu --steps 11"));
    let run = "run stacks --bodies 10 --backend cpu --steps 41 --set world.sleep=false";
    let summary = json(&mut command(run));
    for key in ["state_hash", "max_sink", "max_penetration", "memory_bytes", "bodies", "backend"] {
        assert_eq!(report["results"][0][key], summary[key], "{key}");
    }
}

#[test]
fn a_size_that_does_not_fit_loses_no_other_row() {
    // All the balls are in one spot, so their pairs outgrow the budget.
    let heap = "repeat = { grid = [2, 1, 1], spacing = [0, 0, 0] }\ngrows = ['x']";
    let folder = folder_with("heap.toml", format!("world.memory_budget = 1\n{BALL}\n{heap}"));
    let report = json(&mut quick("heap.toml --bodies 500,2", &folder));
    let [large, small] = [0, 1].map(|row| &report["results"][row]);
    assert!(large["ms_per_step"].is_null() && large["error"].as_str().unwrap().contains("budget"));
    assert!(small["ms_per_step"].is_number() && small["error"].is_null());

    let (status, text, _) = outcome(&mut quick("heap.toml --bodies 500", &folder));
    assert!(status == 1 && text.contains("too large"), "{text}");
}

#[test]
fn only_a_time_past_the_tolerance_fails() {
    for (old_ms, more, expected) in [(1e9, "", 0), (1e-9, "", 1), (1e-9, " --tolerance 1e30", 0)] {
        // As PowerShell's `>` saves it.
        let text = format!("\u{feff}{:#}", baseline(10, old_ms)).replace('\n', "\r\n");
        let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        let arguments = format!("stacks --bodies 10 --baseline old.json{more}");
        let (status, text, _) = outcome(&mut quick(&arguments, &folder_with("old.json", bytes)));
        assert_eq!((status, text.contains("FAILED")), (expected, expected == 1), "{text}");
    }
}

#[test]
fn a_bad_baseline_is_refused_before_anything_runs() {
    for (name, contents, problem) in [
        ("other.json", String::new(), "there is no such file"),
        ("old.json", String::new(), "it is empty"),
        ("old.json", "### Flotsam".into(), "not the JSON that `flotsam bench --json` prints"),
        ("old.json", "{}".into(), "missing field `results`"),
        ("old.json", baseline(10, 0.0).to_string(), "must be above 0"),
        ("old.json", baseline(30, 1.0).to_string(), "It has stacks of 30 bodies on cpu"),
    ] {
        let folder = folder_with(name, contents);
        let (status, text) = failure(&mut quick("stacks --bodies 10 --baseline old.json", &folder));
        assert!(status == Some(2) && text.starts_with("error: old.json: "), "{text}");
        assert!(text.contains(problem), "{text}");
    }
}

#[test]
fn a_baseline_of_another_kind_of_run_gets_warnings_first() {
    let mut old = baseline(10, 1e9);
    (old["adapter"], old["settings"]) = (json!("Abacus"), json!({ "set": ["world.sweeps=1"] }));
    old["results"][0]["steps"] = json!(72);
    let folder = folder_with("old.json", old.to_string());
    let (status, _, notes) =
        outcome(&mut quick("stacks --bodies 10,20 --baseline old.json", &folder));
    let (before, _) = notes.split_once("[1/2]").unwrap();
    for warning in ["1 of the 2 rows", "measured on Abacus", "world.sweeps=1", "other steps"] {
        assert!(status == 0 && before.contains(warning), "{notes}");
    }
}

#[test]
fn the_plot_overwrites_no_input() {
    let folder = folder_with("ball.toml", BALL);
    fs::write(folder.path().join("old.json"), baseline(10, 1.0).to_string()).unwrap();
    for plot in ["./ball.toml", "./old.json"] {
        let arguments = format!("stacks ball.toml --bodies 10 --baseline old.json --plot {plot}");
        let (status, text) = failure(&mut quick(&arguments, &folder));
        assert!(status == Some(2) && text.contains("would be overwritten"), "{text}");
    }
    assert_eq!(fs::read_to_string(folder.path().join("ball.toml")).unwrap(), BALL);
}

#[test]
#[cfg(unix)]
fn a_name_stays_text_in_the_table_and_the_plot() {
    let name = "<b>|`a`&\u{1}\n.toml";
    let folder = folder_with(name, BALL);
    let (status, text, _) = outcome(quick("--plot b.svg", &folder).arg(name));
    assert!(status == 0 && text.contains("\n| `` <b>\\|`a`&  .toml `` |"), "{text}");
    let svg = fs::read_to_string(folder.path().join("b.svg")).unwrap();
    assert!(svg.contains("&lt;b&gt;|`a`&amp;  .toml"), "{svg}");
}

#[test]
fn a_report_on_an_adapter_names_its_driver_and_has_a_verdict() {
    let Some(_) = gpu() else { return };
    let adapter = &json(&mut command("adapters"))["adapters"][0];
    let (status, text, _) =
        outcome(&mut command("bench stacks --bodies 10 --backend gpu --skip 0 --steps 1"));
    assert!(status == 0 && text.contains("CPU reference: PASSED"), "{text}");
    for key in ["name", "api", "driver"] {
        assert!(text.contains(adapter[key].as_str().unwrap()), "{text}");
    }
    assert_eq!(adapter["software"], text.contains("a software adapter"));
}
