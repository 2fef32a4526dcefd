//! Mutation fuzzing of the file readers. Each reader gets valid files with a few faults put in. It
//! may refuse them but must not panic, and whatever it accepts must run.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::json;

use crate::scene_generator::{Generator, seeds};
use crate::support::*;
use crate::{gltf_scenes, mesh_files};

/// Replacements for the numbers in a text file.
const EDGE_VALUES: [&str; 14] = [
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

/// Makes one or two random changes: a byte is removed, inserted or overwritten, or a bit is
/// flipped.
fn mutate_bytes(rng: &mut Generator, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..=rng.below(2) {
        let at = rng.below(bytes.len());
        match rng.below(8) {
            0 => drop(bytes.remove(at)),
            1 => bytes.insert(at, bytes[rng.below(bytes.len())]),
            2 => bytes[at] ^= 1 << rng.below(8),
            _ => bytes[at] = rng.pick(&[0, 1, 2, 3, 0x20, 0x7f, 0xc0, 0xc3, 0xff]),
        }
    }
    bytes
}

/// Replaces up to three numbers with edge values, which mostly keeps the syntax valid and so gets
/// past the parser. One time in five it mutates bytes as well.
fn mutate_text(rng: &mut Generator, text: &str) -> Vec<u8> {
    let mut text = text.to_owned();
    for _ in 0..=rng.below(3) {
        let starts = Vec::from_iter(
            text.match_indices(|c: char| c.is_ascii_digit())
                .map(|(at, _)| at)
                .filter(|&at| text[..at].ends_with([' ', '[', ':', ','])),
        );
        let start = rng.pick(&starts);
        let length = text[start..].find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(0);
        text.replace_range(start..start + length, rng.pick(&EDGE_VALUES));
    }
    if rng.below(5) == 0 { mutate_bytes(rng, text.as_bytes()) } else { text.into() }
}

/// Runs `attempt` for each seed, and fails if any panics. `attempt` returns whether its file was
/// accepted.
fn fuzz(default_count: u64, attempt: impl Fn(&mut Generator) -> bool) {
    let outcomes =
        Vec::from_iter(seeds(default_count).map(|seed| {
            (seed, catch_unwind(AssertUnwindSafe(|| attempt(&mut Generator(seed)))).ok())
        }));
    let panics = Vec::from_iter(
        outcomes.iter().filter(|(_, outcome)| outcome.is_none()).map(|(seed, _)| seed),
    );
    assert!(panics.is_empty(), "these seeds panic: {panics:?}");
    // A long run must see both outcomes, or the mutations are too mild or too destructive.
    assert!(
        outcomes.len() < 50
            || [true, false]
                .iter()
                .all(|&accepted| outcomes.iter().any(|(_, outcome)| *outcome == Some(accepted)))
    );
}

/// Returns whether a scene loads and takes four steps. A scene of over 2,000 bodies is only loaded.
fn loads_and_steps(scene: Result<Scene>) -> bool {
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
fn mutated_toml_scenes_never_panic() {
    fuzz(400, |rng| {
        let text = rng.scene();
        loads_and_steps(Scene::parse(
            &String::from_utf8_lossy(&mutate_text(rng, &text)),
            &SceneOptions::default(),
        ))
    });
}

#[test]
fn mutated_gltf_scenes_never_panic() {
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
    fuzz(400, |rng| loads_and_steps(gltf_scenes::open(mutate_text(rng, &file.to_string()), None)));
}

#[test]
fn mutated_mesh_files_never_panic() {
    let obj = "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 1 0\nf 1 2 3 4\nf 4/1 3//2 -4\n";
    let text = mesh_files::gltf(Some(&mesh_files::embedded())).to_string();
    fuzz(1000, |rng| {
        let (name, bytes) = match rng.below(5) {
            0 => ("a.obj", mutate_text(rng, obj)),
            1 => ("a.stl", mutate_text(rng, &mesh_files::text_stl())),
            2 => ("a.gltf", mutate_text(rng, &text)),
            3 => ("a.stl", mutate_bytes(rng, &mesh_files::binary_stl())),
            _ => ("a.glb", mutate_bytes(rng, &mesh_files::glb())),
        };
        mesh_files::open(name, bytes)
            .and_then(|mesh| ConvexHull::new(mesh.vertices().to_vec()))
            .is_ok()
    });
}

#[test]
fn mutated_snapshots_with_a_valid_checksum_never_panic() {
    let scene = parse(include_str!("../version1/scene.toml"));
    let valid = include_bytes!("../version1/step45.snap");
    fuzz(1000, |rng| {
        let mut bytes = mutate_bytes(rng, &valid[..valid.len() - 4]);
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
