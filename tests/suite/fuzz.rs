//! Each reader gets sound files with a few faults put in. It may refuse them, but must not panic,
//! and what it accepts must run.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::json;

use crate::dice::{Dice, seeds};
use crate::support::*;
use crate::{gltf_scenes, mesh_files};

const NUMBERS: [&str; 14] = [
    "0",
    "-1",
    "1",
    "2",
    "3",
    "1e-30",
    "1e-4",
    "1e6",
    "1e30",
    "-1e8",
    "nan",
    "inf",
    "4294967295",
    "[]",
];

fn spoil_bytes(dice: &mut Dice, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..=dice.below(2) {
        let at = dice.below(bytes.len());
        match dice.below(8) {
            0 => drop(bytes.remove(at)),
            1 => bytes.insert(at, bytes[dice.below(bytes.len())]),
            2 => bytes[at] ^= 1 << dice.below(8),
            _ => bytes[at] = dice.pick(&[0, 1, 2, 3, 0x20, 0x7f, 0xc0, 0xc3, 0xff]),
        }
    }
    bytes
}

/// Most faults keep the syntax, to get past the parser.
fn spoil_text(dice: &mut Dice, text: &str) -> Vec<u8> {
    let mut text = text.to_owned();
    for _ in 0..=dice.below(3) {
        let starts = Vec::from_iter(
            text.match_indices(|c: char| c.is_ascii_digit())
                .map(|(at, _)| at)
                .filter(|&at| text[..at].ends_with([' ', '[', ':', ','])),
        );
        let start = dice.pick(&starts);
        let length = text[start..].find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(0);
        text.replace_range(start..start + length, dice.pick(&NUMBERS));
    }
    if dice.below(5) == 0 { spoil_bytes(dice, text.as_bytes()) } else { text.into() }
}

/// `attempt` says whether its file was accepted.
fn fuzz(few: u64, attempt: impl Fn(&mut Dice) -> bool) {
    let outcomes = Vec::from_iter(
        seeds(few)
            .map(|seed| (seed, catch_unwind(AssertUnwindSafe(|| attempt(&mut Dice(seed)))).ok())),
    );
    let panics = Vec::from_iter(
        outcomes.iter().filter(|(_, outcome)| outcome.is_none()).map(|(seed, _)| seed),
    );
    assert!(panics.is_empty(), "these seeds panic: {panics:?}");
    assert!(
        outcomes.len() < 50
            || [true, false]
                .iter()
                .all(|&own| outcomes.iter().any(|(_, outcome)| *outcome == Some(own)))
    );
}

fn runs(scene: Result<Scene>) -> bool {
    let run = |scene: Scene| {
        if scene.bodies().nth(2000).is_none() {
            let mut playback = scene.start(Backend::Cpu)?;
            (0..4).try_for_each(|_| playback.step())?;
            assert!(playback.world().summary()?.kinetic_energy.is_finite());
        }
        Ok(())
    };
    scene.and_then(run).is_ok()
}

#[test]
fn scenes() {
    fuzz(400, |dice| {
        let text = dice.scene();
        runs(Scene::parse(
            &String::from_utf8_lossy(&spoil_text(dice, &text)),
            &SceneOptions::default(),
        ))
    });
}

#[test]
fn gltf_scenes() {
    let limits = json!([{ "linearAxes": [0, 1], "min": 0.1, "max": 1, "stiffness": 9 }, { "angularAxes": [1, 2], "max": 1 }]);
    let mut file = gltf_scenes::jointed(
        [1.0, 0.0, 0.0],
        limits,
        json!([{ "type": "angular", "axis": 0, "damping": 1, "maxForce": 5 }]),
    );
    for geometry in
        [json!({ "shape": 2 }), json!({ "shape": 3 }), json!({ "shape": 4 }), json!({ "mesh": 0 })]
    {
        let physics =
            json!({ "KHR_physics_rigid_bodies": { "collider": { "geometry": geometry } } });
        file["nodes"]
            .as_array_mut()
            .unwrap()
            .push(json!({ "scale": [1, 2, 1], "rotation": [0, 0, 0, 1], "extensions": physics }));
    }
    file["nodes"][1]["children"] = json!([2]);
    fuzz(400, |dice| runs(gltf_scenes::open(spoil_text(dice, &file.to_string()), None)));
}

#[test]
fn meshes() {
    let obj = "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 1 0\nf 1 2 3 4\nf 4/1 3//2 -4\n";
    let text = mesh_files::gltf(Some(&mesh_files::embedded())).to_string();
    fuzz(1000, |dice| {
        let (name, bytes) = match dice.below(5) {
            0 => ("a.obj", spoil_text(dice, obj)),
            1 => ("a.stl", spoil_text(dice, &mesh_files::text_stl())),
            2 => ("a.gltf", spoil_text(dice, &text)),
            3 => ("a.stl", spoil_bytes(dice, &mesh_files::binary_stl())),
            _ => ("a.glb", spoil_bytes(dice, &mesh_files::glb())),
        };
        mesh_files::open(name, bytes)
            .and_then(|mesh| ConvexHull::new(mesh.vertices().to_vec()))
            .is_ok()
    });
}

#[test]
fn snapshots_whose_checksum_was_forged() {
    let scene = parse(include_str!("../version1/scene.toml"));
    let sound = include_bytes!("../version1/step45.snap");
    fuzz(1000, |dice| {
        let mut bytes = spoil_bytes(dice, &sound[..sound.len() - 4]);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let mut playback = scene.start(Backend::Cpu).unwrap();
        let before = playback.world().hash();
        let is_accepted =
            Snapshot::from_bytes(bytes).and_then(|snapshot| playback.restore(&snapshot)).is_ok();
        assert!(is_accepted || playback.world().hash() == before);
        _ = (0..2).try_for_each(|_| playback.world().summary().and(playback.step()));
        _ = playback.world().take_events();
        is_accepted
    });
}
