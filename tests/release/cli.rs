//! The command line of release 0.1.0. The listings in `frozen/` come from that release's binary.

use std::collections::BTreeSet;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{command, entries, has_adapter, json};

/// The keys whose values scripts match on.
const IDENTIFIERS: [&str; 7] = [
    ".backend",
    ".buffers[].buffer",
    ".color",
    ".passes[].pass",
    ".scenes[].name",
    ".show[]",
    ".traceEvents[].ph",
];

/// A folder to run in, with the scenes that the commands name.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("features.toml", include_str!("frozen/features.toml")),
        ("events.toml", include_str!("../version1/events.toml")),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn exit_code(line: &str) -> Option<i32> {
    command(line).output().unwrap().status.code()
}

/// Lists each key path with its type, and the values of the identifiers.
fn describe(path: &str, value: &Value, facts: &mut BTreeSet<String>) {
    let kinds: &[&str] = match value {
        Value::Null => &["null"],
        Value::Bool(_) => &["boolean"],
        Value::Number(number) if number.is_f64() => &["number"],
        Value::Number(_) => &["integer", "number"],
        Value::String(text) => {
            facts.extend(IDENTIFIERS.contains(&path).then(|| format!("{path} = {text}")));
            &["string"]
        }
        Value::Array(items) => {
            items.iter().for_each(|item| describe(&format!("{path}[]"), item, facts));
            &["array"]
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, item)| describe(&format!("{path}.{key}"), item, facts));
            &["object"]
        }
    };
    facts.extend(kinds.iter().map(|kind| format!("{path}: {kind}")));
}

#[track_caller]
fn assert_has(report: &Value, listing: &str) {
    let mut facts = BTreeSet::new();
    describe("", report, &mut facts);
    let missing = Vec::from_iter(entries(listing).filter(|&fact| !facts.contains(fact)));
    assert!(missing.is_empty(), "the JSON has lost:\n{}", missing.join("\n"));
}

fn report_of(line: &str) -> Value {
    let folder = folder();
    json(command(line).current_dir(folder.path()))
}

/// A process that does not outlive a failed test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Process {
    /// The deadline only keeps a failure from hanging.
    #[track_caller]
    fn wait_until(&mut self, what: &str, mut is_so: impl FnMut() -> bool) {
        let deadline = Instant::now() + Duration::from_secs(300);
        while !is_so() {
            let is_running = self.0.try_wait().unwrap().is_none();
            assert!(is_running && Instant::now() < deadline, "gave up waiting until {what}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

/// `--help` ends the parse with success only if all before it was accepted, and runs nothing.
#[test]
fn every_command_flag_and_value_is_accepted() {
    let is_accepted = |line: &str| exit_code(&format!("{line} --help")) == Some(0);
    for line in ["walk", "run --walk", "run --backend=abacus", "completions dos"] {
        assert!(!is_accepted(line), "`--help` hides the mistake in `{line}`");
    }
    let mut refused = Vec::new();
    for entry in entries(include_str!("frozen/arguments.txt")) {
        if entry.starts_with("view") && !cfg!(feature = "viewer") {
            continue;
        }
        let (start, values) = entry.split_once('{').unwrap_or((entry, ""));
        let lines = values.trim_end_matches('}').split(',').map(|value| format!("{start}{value}"));
        refused.extend(lines.filter(|line| !is_accepted(line)));
    }
    refused.extend(
        ["help", "help run"]
            .map(String::from)
            .into_iter()
            .filter(|line| exit_code(line) != Some(0)),
    );
    assert!(refused.is_empty(), "no longer accepted:\n{}", refused.join("\n"));
}

#[test]
fn reports_on_the_cpu_keep_their_keys() {
    for (line, listing) in [
        ("run features.toml --steps 3 --backend cpu", include_str!("frozen/run_cpu.txt")),
        ("profile features.toml --steps 3 --backend cpu", include_str!("frozen/profile_cpu.txt")),
        ("check features.toml", include_str!("frozen/check.txt")),
        ("scenes", include_str!("frozen/scenes.txt")),
        ("completions bash", include_str!("frozen/completions.txt")),
    ] {
        println!("{line}");
        assert_has(&report_of(line), listing);
    }
}

/// These run in turn, so that the later ones find the shaders in the driver's cache.
#[test]
fn reports_on_the_gpu_keep_their_keys() {
    if !has_adapter() {
        return;
    }
    for (line, listing) in [
        ("adapters", include_str!("frozen/adapters.txt")),
        ("run features.toml --steps 3 --backend gpu", include_str!("frozen/run_gpu.txt")),
        ("profile features.toml --steps 3 --backend gpu", include_str!("frozen/profile_gpu.txt")),
        ("compare features.toml --steps 3", include_str!("frozen/compare.txt")),
    ] {
        println!("{line}");
        assert_has(&report_of(line), listing);
    }
}

#[cfg(all(feature = "viewer", target_os = "linux"))]
#[test]
fn the_report_of_the_window_keeps_its_keys() {
    use std::io::{BufRead, BufReader};
    use std::process::Command;

    if !has_adapter() {
        return;
    }
    let server = Command::new("Xvfb")
        .args("-displayfd 1 -screen 0 800x600x24 -nolisten tcp -noreset".split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .map(Process);
    let (Ok(mut server), Ok(_)) = (server, Command::new("xdotool").arg("version").output()) else {
        return crate::support::leave_out("the report of `view`, which needs Xvfb and xdotool");
    };
    let mut number = String::new();
    BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
    let display = format!(":{}", number.trim());
    let xdotool = |line: &str| {
        let output =
            Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &display).output();
        String::from_utf8(output.unwrap().stdout).unwrap().trim().to_owned()
    };

    // The wall fills the picture, so that a click anywhere beside the panel selects it.
    let scene = "world.gravity = [0, 0, 0]
        camera = { position = [0, 0, 5], target = [0, 0, 0] }
        body = [{ name = 'wall', collider = { shape = 'box', size = [20, 20, 1] } }]";
    let folder = folder();
    std::fs::write(folder.path().join("wall.toml"), scene).unwrap();
    let viewer = command("view wall.toml --json --paused --backend cpu --size 670x400")
        .current_dir(&folder)
        .envs([("DISPLAY", &*display), ("WINIT_X11_SCALE_FACTOR", "1")])
        .env_remove("WAYLAND_DISPLAY")
        .stdout(Stdio::piped())
        .spawn();
    let mut viewer = Process(viewer.unwrap());
    viewer.wait_until("the window opens", || !xdotool("search --name paused").is_empty());
    let window = xdotool("search --name paused");
    xdotool(&format!("windowmove {window} 0 0 windowfocus --sync {window} mousemove 470 200"));
    // A step shows in the title, which tells that the input before it has been handled.
    for (step, input) in (1..).zip(["key period", "click 1 key period", "key period"]) {
        xdotool(input);
        viewer.wait_until("the step is taken", || {
            xdotool(&format!("getwindowname {window}")).contains(&format!("step {step}"))
        });
    }
    xdotool("key q");
    let report = serde_json::from_reader(viewer.0.stdout.take().unwrap()).unwrap();
    assert_has(&report, include_str!("frozen/view.txt"));
}

#[test]
fn a_chrome_trace_keeps_its_keys() {
    let folder = folder();
    let line = "profile features.toml --steps 1 --backend cpu --chrome-trace trace.json";
    json(command(line).current_dir(&folder));
    let trace = std::fs::read(folder.path().join("trace.json")).unwrap();
    assert_has(&serde_json::from_slice(&trace).unwrap(), include_str!("frozen/chrome_trace.txt"));
}

#[test]
fn csv_files_keep_their_columns_and_their_words_for_events() {
    let folder = folder();
    let line = "run events.toml --steps 25 --backend cpu --trace trace.csv --events events.csv";
    json(command(line).current_dir(&folder));
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let (trace, events) = (read("trace.csv"), read("events.csv"));
    for entry in entries(include_str!("frozen/csv.txt")) {
        let begins_with = |table: &str, columns| {
            format!("{},", table.lines().next().unwrap()).starts_with(&format!("{columns},"))
        };
        let holds = match entry.split_once(' ').unwrap() {
            ("--trace", columns) => begins_with(&trace, columns),
            ("--events", columns) => begins_with(&events, columns),
            (_, word) => events.lines().any(|row| row.split(',').nth(2) == Some(word)),
        };
        assert!(holds, "lost: {entry}");
    }
}

#[test]
fn exit_codes_keep_their_meanings() {
    let folder = folder();
    for (code, line) in [
        (0, "check features.toml"),
        (0, "--version"),
        (1, "run features.toml --adapter no-such-adapter"),
        (1, "compare features.toml --adapter no-such-adapter"),
        (2, ""),
        (2, "run"),
        (2, "run features.toml --no-such-flag"),
        (2, "run no-such-scene"),
        (2, "run features.toml --set body.ball.mass=-1"),
        (2, "run features.toml --resume events.toml"),
        (2, "run features.toml --trace no-such-folder/trace.csv"),
        (2, "compare features.toml --backend cpu"),
        (2, "profile features.toml --steps 0"),
    ] {
        let output = command(line).current_dir(&folder).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_exits_with_130() {
    let folder = folder();
    let line = "run features.toml --backend cpu --steps 4000000000 --save s.snap --save-every 5";
    let mut run = Process(
        command(line)
            .current_dir(&folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    run.wait_until("the run has begun", || folder.path().join("s.snap").exists());
    let kill = format!("kill -INT {}", run.0.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(run.0.wait().unwrap().code(), Some(130));
}
