//! Runs the `flotsam` binary as a user would, and checks its output, files and exit codes.

use std::process::Command;

use serde_json::Value;

use crate::support::*;

/// Builds a call of the binary from space-separated arguments.
pub fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flotsam"));
    command.args(line.split(' '));
    command
}

/// Runs a command with `--json`, asserts that it succeeds, and parses its output.
pub fn json(command: &mut Command) -> Value {
    let output = command.arg("--json").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Runs a command that must print nothing to stdout, and returns its exit code and stderr.
pub fn failure(command: &mut Command) -> (Option<i32>, String) {
    let output = command.output().unwrap();
    assert!(output.stdout.is_empty());
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn run_reports_the_same_state_as_the_library() {
    let summary = json(&mut command("run stacks --bodies 40 --seconds 0.5 --backend cpu"));
    let mut playback = built_in("stacks", 40).start(Backend::Cpu).unwrap();
    playback.world().run(0.5);
    assert_eq!(summary["state_hash"], format!("{:016x}", playback.world().hash()));
    assert_eq!([&summary["steps"], &summary["bodies"], &summary["contacts"]], [30, 40, 40]);
    assert_eq!(summary["backend"], "cpu");
}

#[test]
fn a_trace_has_the_first_every_nth_and_the_last_step() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("s.toml"),
        "[[body]]\nkind = 'static'\n[[body]]\nname = 'a, b'\nposition = [0.1, 0, 0]",
    )
    .unwrap();
    json(
        command("run s.toml --backend cpu --steps 7 --every 3 --trace t.csv").current_dir(&folder),
    );
    let trace = std::fs::read_to_string(folder.path().join("t.csv")).unwrap();
    let starts =
        ["step,time,body,x,y,z,qx,", "0,0.0,\"a, b\",0.1,0.0,", "3,0.05,", "6,0.1,", "7,0.116667,"];
    assert_eq!(trace.lines().count(), starts.len());
    assert!(trace.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{trace}");
    assert_eq!(
        failure(command("run s.toml --backend cpu --trace s.toml").current_dir(&folder)).0,
        Some(2)
    );
}

#[test]
fn events_are_written_for_all_bodies() {
    let folder = tempfile::tempdir().unwrap();
    json(
        command("run stacks --bodies 10 --backend cpu --seconds 2 --events e.csv")
            .current_dir(&folder),
    );
    let log = std::fs::read_to_string(folder.path().join("e.csv")).unwrap();
    let count =
        |word: &str| log.lines().filter(|line| line.split(',').nth(2) == Some(word)).count();
    assert!(
        log.starts_with("step,time,event,a,b,")
            && log.contains("1,0.016667,collision_enter,cube[0],ground,")
    );
    assert_eq!([count("collision_enter"), count("collision_exit"), count("sleep")], [10, 0, 10]);
}

#[test]
fn bad_input_exits_with_code_2() {
    let cases = [
        ("run stakcs", "`stacks`?"),
        ("check tower --bodies 5", "grows"),
        ("check pile --bodies 99999999999", "limit"),
        ("run pile --seconds nan", "seconds"),
        ("run pile --set world.timestep=0", "timestep"),
        ("compare pile --backend cpu", "both backends"),
    ];
    for (line, part) in cases {
        let (code, message) = failure(&mut command(line));
        assert!(code == Some(2) && message.contains(part), "{line}: {code:?} {message}");
    }
}

#[test]
fn without_an_adapter_auto_falls_back_and_gpu_says_what_to_install() {
    // The OpenGL backend is not compiled in, so asking for it leaves no adapter.
    let without_adapter = |line| {
        let mut command = command(line);
        command.env("WGPU_BACKEND", "gl");
        command
    };
    let (code, message) = failure(&mut without_adapter("run tower --backend gpu"));
    assert!(code == Some(1) && message.contains("mesa-vulkan-drivers"), "{message}");
    let output = without_adapter("run tower --steps 1").output().unwrap();
    assert!(
        output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("CPU reference")
    );
}

#[test]
fn every_listed_scene_is_valid() {
    let list = json(&mut command("scenes"));
    assert!(list["scenes"].as_array().unwrap().len() >= 7);
    for scene in list["scenes"].as_array().unwrap() {
        assert_eq!(json(command("check").arg(scene["name"].as_str().unwrap()))["valid"], true);
    }
}

#[test]
fn profile_accounts_for_the_whole_step() {
    let folder = tempfile::tempdir().unwrap();
    for backend in std::iter::once("cpu").chain(gpu().map(|_| "gpu")) {
        let profile = json(
            command(
                "profile stacks --bodies 20 --skip 1 --steps 2 --chrome-trace t.json --backend",
            )
            .arg(backend)
            .current_dir(&folder),
        );
        let sum = |list: &str, key: &str| {
            profile[list]
                .as_array()
                .unwrap()
                .iter()
                .map(|row| row[key].as_f64().unwrap())
                .sum::<f64>()
        };
        near(sum("passes", "share") as f32, 1.0, 1e-6);
        let moved = profile["bytes_moved_per_body"].as_f64().unwrap() * 20.0;
        near((sum("passes", "bytes_moved_per_step") / moved) as f32, 1.0, 1e-6);
        let is_hardware = backend == "gpu" && profile["software_adapter"] == false;
        assert_eq!(profile["bytes_per_second"].is_number(), is_hardware);
        assert_eq!(sum("buffers", "bytes"), profile["memory_bytes"].as_f64().unwrap());
        let trace: Value =
            serde_json::from_slice(&std::fs::read(folder.path().join("t.json")).unwrap()).unwrap();
        let calls = trace["traceEvents"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|event| event["ph"] == "X")
            .count();
        assert_eq!(calls as f64, 2.0 * sum("passes", "calls_per_step"));
    }
}

#[test]
fn compare_passes_from_the_command_line() {
    if gpu().is_some() {
        assert_eq!(json(&mut command("compare stacks --bodies 20 --steps 3"))["passed"], true);
    }
}

#[test]
fn rendering_writes_png_and_gif_without_changing_the_state_hash() {
    let (Some(_), folder) = (gpu(), tempfile::tempdir().unwrap()) else { return };
    let open =
        |name| std::io::BufReader::new(std::fs::File::open(folder.path().join(name)).unwrap());
    for backend in ["cpu", "gpu --compare"] {
        let run = |extra_args: &str| {
            json(
                command(&format!("run ice_and_rubber --seconds 0.5 {extra_args}"))
                    .current_dir(&folder),
            )
        };
        let plain = run(&format!("--backend {}", &backend[..3]));
        let drawn =
            run(&format!("--backend {backend} --png a.png --record a.gif --size 99x60 --fps 10"));
        assert_eq!(plain["state_hash"], drawn["state_hash"]);
        assert_eq!(png::Decoder::new(open("a.png")).read_info().unwrap().info().size(), (99, 60));

        let frames: Vec<_> =
            gif::Decoder::new(open("a.gif")).unwrap().into_iter().map(Result::unwrap).collect();
        assert_eq!(frames.iter().map(|frame| frame.delay).collect::<Vec<_>>(), [10; 6]);
        assert_ne!(frames[0].buffer, frames[5].buffer);
    }
}

#[test]
fn invalid_rendering_options_are_refused() {
    for (options, words) in [
        ("--show contacts", "--png"),
        ("--png a.jpg", ".png"),
        ("--png a.png --size 9000x100", "8192"),
        ("--png a.png --show contact", "contacts"),
        ("--png a.png --show grid --hide grid", "both"),
        ("--png a.png --compare --backend cpu", "both backends"),
        ("--png a.png --trace a.png", "a file each"),
    ] {
        let (code, message) = failure(&mut command(&format!("run gate {options}")));
        assert!(code == Some(2) && message.contains(words), "{options}: {message}");
    }
}

#[test]
fn the_camera_tracks_a_followed_body_and_a_failed_run_keeps_the_old_png() {
    let (Some(_), folder) = (gpu(), tempfile::tempdir().unwrap()) else { return };
    let scene = "world.gravity = [0, 0, 0]\ncamera.follow = 'body0'\n\
        body = [{ velocity = [60, 0, 0], collider = { shape = 'box' } }]";
    std::fs::write(folder.path().join("s.toml"), scene).unwrap();
    let run = |extra_args: &str| {
        let options = "--backend cpu --png a.png --size 48x32 --hide grid,shadows";
        let output =
            command(&format!("run s.toml {options} {extra_args}")).current_dir(&folder).output();
        (output.unwrap().status.code(), std::fs::read(folder.path().join("a.png")).unwrap())
    };
    let (_, first) = run("--steps 0");
    assert_eq!(run("--steps 64 --set world.timestep=0.015625"), (Some(0), first.clone()));
    assert_eq!(run("--record nowhere/a.gif"), (Some(2), first));
}

#[test]
fn a_run_is_saved_and_resumed() {
    let folder = tempfile::tempdir().unwrap();
    let pile = |extra_args: &str| {
        let mut command = command(&format!("run pile --bodies 60 --backend cpu {extra_args}"));
        command.current_dir(&folder);
        command
    };
    json(&mut pile("--steps 70 --save s"));
    let saved = || std::fs::read(folder.path().join("s")).unwrap();
    let first = saved();
    json(&mut pile("--steps 70 --save s"));
    assert!(saved() == first, "the same command saved another file");
    let resumed = json(&mut pile("--steps 20 --resume s --save s --trace t.csv"));
    assert_eq!(resumed["state_hash"], json(&mut pile("--steps 90"))["state_hash"]);
    assert_eq!(resumed["steps"], 90);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
    for (extra_args, words) in [
        ("--resume t.csv", "no Flotsam snapshot"),
        ("--resume s --set world.seed=5", "`world`"),
        ("--resume s --trace s", "overwritten"),
        ("--save gone/s", "cannot create"),
        ("--trace u --save ./u", "a file each"),
    ] {
        let (code, message) = failure(&mut pile(extra_args));
        assert!(code == Some(2) && message.contains(words), "{message}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for flag in ["--save", "--trace", "--events"] {
        let (code, message) =
            failure(&mut command(&format!("run gate --backend cpu --steps 3 {flag} /dev/full")));
        assert!(code == Some(1) && message.contains("No space left"), "{message}");
    }
    let folder = tempfile::tempdir().unwrap();
    failure(command("run gate --backend cpu --trace /dev/full --save s").current_dir(&folder));
    Snapshot::open(folder.path().join("s")).unwrap();
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_writes_its_files() {
    let folder = tempfile::tempdir().unwrap();
    let mut endless =
        command("run stacks --bodies 20 --backend cpu --seconds 1e6 --trace t.csv --save s --json");
    let child = endless.current_dir(&folder).stdout(std::process::Stdio::piped()).spawn().unwrap();
    let trace = || std::fs::read_to_string(folder.path().join("t.csv")).unwrap_or_default();
    while trace().is_empty() {
        std::thread::yield_now();
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
    // By convention, a process that SIGINT (2) ends exits with 128 + 2.
    assert_eq!(output.status.code(), Some(130));
    assert_eq!(trace().lines().count() as u64, 1 + 20 * (summary["steps"].as_u64().unwrap() + 1));
    let resumed = json(
        command("run stacks --bodies 20 --backend cpu --steps 0 --resume s").current_dir(&folder),
    );
    assert_eq!(resumed["state_hash"], summary["state_hash"]);
}

#[test]
fn csv_escapes_body_names_and_the_summary_lists_lost_bodies() {
    let folder = tempfile::tempdir().unwrap();
    let scene = "world.bounds.max = [9, 9, 9]\nbody = [{ name = 'a \"b\", c' }, { name = '=1+1', velocity = [900, 0, 0] }]";
    std::fs::write(folder.path().join("s.toml"), scene).unwrap();
    let summary = json(
        command("run s.toml --backend cpu --steps 2 --trace t.csv --events e.csv")
            .current_dir(&folder),
    );
    assert_eq!(summary["lost"], serde_json::json!(["=1+1"]));
    // A leading apostrophe keeps a spreadsheet from evaluating the name as a formula.
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(
        read("t.csv").contains("0,0.0,\"a \"\"b\"\", c\",")
            && read("t.csv").contains("0,0.0,'=1+1,")
    );
    assert!(read("e.csv").contains("lost,'=1+1,"));
}

#[test]
fn check_estimates_memory_within_a_factor_of_two() {
    let estimate =
        json(&mut command("check stacks --bodies 5000"))["memory_bytes"].as_f64().unwrap();
    let used =
        json(&mut command("run stacks --bodies 5000 --backend cpu --steps 2"))["memory_bytes"]
            .as_f64()
            .unwrap();
    assert!((used..2.0 * used).contains(&estimate), "{estimate} for {used}");
    if gpu().is_some_and(|gpu| gpu.largest_buffer() < 1 << 30) {
        let (code, message) = failure(&mut command("run stacks --bodies 16000000 --backend gpu"));
        assert!(
            code == Some(1) && message.contains("needs") && message.contains("limit"),
            "{message}"
        );
    }
}

#[test]
fn shell_completions_include_the_flags() {
    assert!(
        json(&mut command("completions bash"))["script"].as_str().unwrap().contains("--resume")
    );
}
