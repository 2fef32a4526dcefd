//! The files of `run`, and the commands `study` and `diff`, as a user meets them.

use std::collections::HashMap;
use std::fs;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::cli::{command, failure, json};
use crate::support::*;

/// A box rests, a bob hangs, and a stone falls until it is removed.
const SCENE: &str = r##"
body = [
    { name = "ground", kind = "static", position = [0, -0.5, 0], collider = { shape = "box", size = [9, 1, 9] } },
    { name = '=box "ü"', position = [0, 0.5, 0], mass = 10, color = "#ff0000", collider = { shape = "box" } },
    { name = "bob", position = [20, 0, 0], mass = 7, collider = { shape = "capsule" } },
    { name = "stone", position = [30, 0, 0], collider = { shape = "sphere" } },
]
joint = [{ name = "hook", kind = "ball", body = "bob", anchor = [0, 1, 0] }]
action = [{ at = 1.5, body = "stone", remove = true }]
"##;

type Row = HashMap<String, String>;

/// A folder with `SCENE` as `s.toml`.
pub struct Desk(pub TempDir);

impl Desk {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("s.toml"), SCENE).unwrap();
        Self(folder)
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = command(line);
        command.current_dir(&self.0);
        command
    }

    /// Runs the scene on the CPU with these options, and returns the summary.
    pub fn run(&self, options: &str) -> Value {
        json(&mut self.command(&format!("run s.toml --backend cpu {options}")))
    }

    fn output(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_reader(&*self.read(name)).deserialize().map(Result::unwrap).collect()
    }
}

fn number(row: &Row, column: &str) -> f32 {
    row[column].parse().unwrap()
}

#[test]
fn until_ends_every_file_at_the_step_that_passes_the_value() {
    let desk = Desk::new();
    let summary = desk.run("--until max_sink>4.905 --every 25 --metrics m.csv --plot m.svg");
    assert_eq!(summary["stopped_at"], 1.0);
    let rows = desk.rows("m.csv");
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &*row["step"])), ["0", "25", "50", "60"]);
    near(number(&rows[3], "kinetic_energy"), G * G / 2.0, 0.01);
    assert!(String::from_utf8(desk.read("m.svg")).unwrap().contains("max_tilt"));
    assert_eq!(desk.run("--until max_sink>4.905 --only bob")["stopped_at"], Value::Null);
    let summary = desk.run("--steps 60 --only stone --relative-to stone");
    assert_eq!(summary["max_sink"], 0.0);
}

#[test]
fn contacts_and_joints_carry_their_weights() {
    let desk = Desk::new();
    desk.run("--seconds 2 --every 120 --contacts c.csv --joints j.csv");
    let [contact] = &desk.rows("c.csv")[..] else { panic!("not one contact") };
    let sign = if contact["a"] == "ground" { 1.0 } else { -1.0 };
    near(sign * number(contact, "fy"), 10.0 * G, 0.1);
    assert!([&contact["a"], &contact["b"]].contains(&&"'=box \"ü\"".to_owned()));
    near(number(desk.rows("j.csv").last().unwrap(), "fy"), 7.0 * G, 0.1);
}

#[test]
fn only_narrows_every_file_and_changes_no_result() {
    let desk = Desk::new();
    let files = "--seconds 1 --trace t.csv --events e.csv --contacts c.csv --joints j.csv";
    assert_eq!(
        desk.run(files)["state_hash"],
        desk.run(&format!("{files} --only b*"))["state_hash"]
    );
    assert!(desk.rows("t.csv").iter().all(|row| row["body"] == "bob"));
    assert_eq!(Vec::from_iter(desk.rows("e.csv").iter().map(|row| &*row["a"])), ["bob"]);
    assert_eq!((desk.rows("c.csv").len(), desk.rows("j.csv").len()), (0, 61));
}

#[test]
fn a_dash_is_standard_output_and_an_unknown_ending_gets_a_warning() {
    let output =
        Desk::new().output("run s.toml --backend cpu --steps 2 --metrics - --trace t.xlsx");
    assert_eq!(String::from_utf8(output.stdout).unwrap().lines().count(), 4);
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(notes.contains("warning: t.xlsx") && notes.contains("state hash"), "{notes}");
}

#[test]
fn a_mistake_in_an_option_is_named_and_leaves_the_files_alone() {
    let desk = Desk::new();
    fs::write(desk.0.path().join("m.csv"), "mine").unwrap();
    for (option, cause) in [
        ("--only bop", "`bob`"),
        ("--relative-to floor", "`floor`"),
        ("--until max_drfit>1", "`max_drift`"),
        ("--export a.fbx", ".glb"),
        ("--joints m.csv", "two name m.csv"),
    ] {
        let line = format!("run s.toml --backend cpu --metrics m.csv {option}");
        let (code, message) = failure(&mut desk.command(&line));
        assert!(code == Some(2) && message.contains(cause), "{option}: {message}");
        assert_eq!(desk.read("m.csv"), b"mine");
    }
}

#[test]
fn a_study_equals_its_single_runs_and_has_a_row_for_a_failure() {
    let desk = Desk::new();
    let line = "study s.toml --backend cpu --steps 9 --vary body.bob.mass=-1,2 \
        --vary world.substeps=1..3 --out s.csv";
    assert_eq!(json(&mut desk.command(line))["failed"], 2);
    let rows = desk.rows("s.csv");
    assert!(rows[..2].iter().all(|row| row["status"] == "failed" && row["error"].contains("mass")));
    for (row, substeps) in rows[2..].iter().zip(1..) {
        let alone =
            desk.run(&format!("--steps 9 --set body.bob.mass=2 --set world.substeps={substeps}"));
        assert_eq!(alone["state_hash"], row["state_hash"]);
    }

    let table = desk.read("s.csv");
    let (code, message) = failure(&mut desk.command(&line.replace("--steps 9", "--steps 8")));
    assert!(code == Some(2) && message.contains("other options"), "{message}");
    assert_eq!(desk.read("s.csv"), table);
}

#[test]
fn a_study_does_not_keep_the_row_of_a_file_that_has_changed() {
    let desk = Desk::new();
    let write = |name: &str, text: &str| fs::write(desk.0.path().join(name), text).unwrap();
    write("s.toml", "body = [{ name = 'a', kind = 'kinematic', motion.file = 'a.csv' }]");
    write("a.csv", "time,vx\n0,1");
    write("b.csv", "time,vx\n0,2");
    let line = "study s.toml --backend cpu --out s.csv --vary body.a.motion.file=a.csv,b.csv";
    json(&mut desk.command(line));
    assert_eq!(json(&mut desk.command(line))["skipped"], 2);
    write("b.csv", "time,vx\n0,3");
    let (code, message) = failure(&mut desk.command(line));
    assert!(code == Some(2) && message.contains("the run with b.csv"), "{message}");
}

#[test]
fn a_body_that_only_the_snapshot_has_is_in_the_outputs() {
    let desk = Desk::new();
    let scene = Scene::open(desk.0.path().join("s.toml"), &SceneOptions::default()).unwrap();
    let mut playback = scene.start(Backend::Cpu).unwrap();
    playback.world().put(ball([0.0, 50.0, 0.0]).velocity([100.0, 0.0, 0.0]));
    playback.snapshot().unwrap().save(desk.0.path().join("s.snap")).unwrap();
    let summary = desk.run("--resume s.snap --steps 6 --trace t.csv");
    near(summary["max_drift"].as_f64().unwrap() as f32, 10.0, 1e-3);
    assert_eq!(desk.rows("t.csv").last().unwrap()["body"], "added[0]");
}

#[cfg(unix)]
#[test]
fn a_study_goes_on_after_ctrl_c_and_after_half_a_row() {
    let desk = Desk::new();
    // With the second range the stone never gets far enough, and that run has no end to speak of.
    let line = |scales: &str| {
        format!(
            "study s.toml --backend cpu --steps 4000000000 --until max_sink>1 --out s.csv \
             --vary body.stone.gravity_scale={scales}"
        )
    };
    let mut child = desk.command(&line("1,0")).stdout(Stdio::null()).spawn().unwrap();
    let path = desk.0.path().join("s.csv");
    while fs::read_to_string(&path).map_or(0, |text| text.lines().count()) < 2 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));

    let first = desk.rows("s.csv");
    fs::write(&path, [desk.read("s.csv"), b"2,19,0.3".to_vec()].concat()).unwrap();
    assert_eq!(json(&mut desk.command(&line("1,2")))["skipped"], 1);
    let rows = desk.rows("s.csv");
    assert_eq!((rows.len(), &rows[..1]), (2, &first[..]));
    near(number(&rows[1], "stopped_at"), G.sqrt().recip(), DT);
}

#[test]
fn diff_finds_the_first_step_past_its_tolerance_in_either_format() {
    let desk = Desk::new();
    desk.run("--seconds 2 --trace a.csv");
    desk.run("--seconds 2 --trace a.npz --every 7");
    desk.run("--seconds 2 --trace b.npz --set body.stone.velocity=[0.1,0,0]");
    desk.run("--seconds 1 --trace short.csv");
    desk.run("--seconds 2 --trace few.csv --only bob");
    assert_eq!(json(&mut desk.command("diff a.csv a.npz"))["max_distance"], 0.0);

    desk.run("--steps 59 --every 59 --trace odd.csv --set world.timestep=0.0171");
    let (code, message) = failure(&mut desk.command("diff short.csv odd.csv"));
    assert!(code == Some(2) && message.contains("but their start"), "{message}");

    let failed = |arguments: &str| {
        let output = desk.output(&format!("diff {arguments} --json"));
        assert_eq!(output.status.code(), Some(1), "{arguments}");
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    };
    let found = failed("a.csv b.npz --tolerance 0.0505");
    assert_eq!((&found["first_step"], &found["body"]), (&31.into(), &"stone".into()));
    near(found["max_distance"].as_f64().unwrap() as f32, 0.15, 1e-3);
    assert!(failed("a.csv short.csv")["problem"].as_str().unwrap().contains("ends at"));
    assert!(failed("few.csv a.npz")["problem"].as_str().unwrap().contains("is not in few.csv"));
}

#[test]
fn a_printed_scene_runs_as_the_built_in_one() {
    let desk = Desk::new();
    fs::write(desk.0.path().join("s.toml"), desk.output("scenes truck").stdout).unwrap();
    let original = json(&mut command("run truck --backend cpu --steps 90"));
    assert_eq!(desk.run("--steps 90")["state_hash"], original["state_hash"]);
}

/// Follows the tutorial in an empty folder: each `toml` block is added to the scene, and each `sh` block
/// is run. Only the pictures are smaller.
#[cfg(unix)]
#[test]
fn the_tutorial_can_be_followed() {
    if gpu().is_none() || !crate::exports::has_ffmpeg() {
        return;
    }
    let (desk, mut scene) = (Desk(tempfile::tempdir().unwrap()), String::new());
    for block in include_str!("../../docs/tutorial.md").split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        if language.trim() == "toml" {
            scene += text;
            fs::write(desk.0.path().join("shake.toml"), &scene).unwrap();
        } else {
            let script = text.replace("flotsam ", "\"$0\" ").replace("800x450", "32x18");
            let mut shell = Command::new("sh");
            shell.args(["-ec", &script, env!("CARGO_BIN_EXE_flotsam")]).current_dir(&desk.0);
            let output = shell.output().unwrap();
            let notes = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success() && !notes.contains("warning"), "{text}: {notes}");
        }
    }
    // The wall starts to rock at an amplitude of 0.025 m.
    let has_fallen = |row: &Row| !row["stopped_at"].is_empty();
    let falls = Vec::from_iter(desk.rows("amplitudes.csv").iter().map(has_fallen));
    assert_eq!(falls, [false, false, true, true, true, true]);
    for file in ["standing.png", "falling.png", "shake.svg", "shake.mp4", "shake.glb"] {
        assert!(!desk.read(file).is_empty());
    }
}
