//! `--worlds`, and the batches that `study` makes, as a user meets them.

use serde_json::Value;

use crate::cli::{failure, json};
use crate::studies::Desk;
use crate::support::*;

#[test]
fn run_gives_each_world_its_hash_and_its_rows() {
    let desk = Desk::new();
    let run = |options: &str| {
        json(&mut desk.command(&format!("run pile --bodies 20 --steps 40 --backend cpu {options}")))
    };
    let batch = run("--set world.seed=4 --worlds 3 --trace t.csv --metrics m.csv --every 20");
    for world in 0..3 {
        let alone = run(&format!(
            "--set world.seed={} --trace a.csv --metrics b.csv --every 20",
            4 + world
        ));
        assert_eq!(batch["state_hashes"][world], alone["state_hash"]);
        for key in ["contacts", "max_sink", "max_penetration", "kinetic_energy"] {
            assert!(alone[key].is_number() && batch["worlds"][world][key] == alone[key], "{key}");
        }
        for (of_batch, of_one) in [("t.csv", "a.csv"), ("m.csv", "b.csv")] {
            let mut rows = desk.rows(of_batch);
            rows.retain_mut(|row| row.remove("world").unwrap() == world.to_string());
            assert_eq!(rows, desk.rows(of_one));
        }
    }
}

#[test]
fn a_count_of_worlds_that_cannot_be_run_is_refused() {
    let desk = Desk::new();
    for (line, cause) in [
        ("run s.toml --worlds 0", "worlds"),
        ("run s.toml --worlds 70000", "65536"),
        ("run pile --bodies 100000 --worlds 60000", "bodies"),
        ("run s.toml --worlds 2 --export e.glb", "one world"),
        ("study s.toml --worlds 2 --vary world.seed=0..2 --out o.csv", "--vary"),
    ] {
        let (code, message) = failure(&mut desk.command(&format!("{line} --backend cpu")));
        assert!(code != Some(0) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_study_gives_the_rows_of_lone_runs_whichever_share_a_batch() {
    let desk = Desk::new();
    let common = "pile --bodies 12 --steps 200 --backend cpu --until max_sink>0.6";
    let varied = "--vary world.substeps=2,3 --vary world.gravity=[0,-9,0],[0,-8,0],[0,-7,0],[0,-0.05,0] --vary world.seed=0..2";
    assert!(
        desk.command(&format!("study {common} {varied} --out o.csv"))
            .output()
            .unwrap()
            .status
            .success()
    );
    let rows = desk.rows("o.csv");
    assert!(rows.len() == 16);
    for row in rows {
        let keys = ["world.substeps", "world.gravity", "world.seed"];
        let sets = keys.map(|key| format!("--set {key}={}", row[key])).join(" ");
        let alone = json(&mut desk.command(&format!("run {common} {sets}")));
        assert_eq!(Value::from(&*row["state_hash"]), alone["state_hash"], "{row:?}");
        assert_eq!(row["steps"], alone["steps"].to_string());
    }
}

#[test]
fn queries_and_kinematic_moves_do_not_read_the_device_world_by_world() {
    let Some(gpu) = gpu() else { return };
    let text = r#"body = [{ name = "lift", kind = "kinematic", collider = { shape = "box" } }]
        action = [{ until = 1, body = "lift", move_to = { position = [0, 6, 0] } }]
        query = [{ name = "down", origin = [0, 9, 0], direction = [0, -1, 0] }]"#;
    let waits = |worlds| {
        let scene = Scene::parse(text, &SceneOptions::default().worlds(worlds)).unwrap();
        let mut batch = scene.start_in(world_on(gpu, scene.settings().clone()).unwrap()).unwrap();
        hashes_after(&mut batch, 10);
        let mut measurement = cli::embed::Measurement::new(&mut batch, &[], None).unwrap();
        let summary = measurement.summary(&mut batch).unwrap();
        let distance = &summary["worlds"][worlds - 1]["queries"]["down"]["distance"];
        near(distance.as_f64().unwrap() as f32, 7.5, 1e-4);
        engine_of(batch.world()).counters().waits
    };
    assert!(waits(50) < waits(2) + 10);
}
