//! `compare` passes on the built-in scenes, and tells a tie from a real difference.

use flotsam::internals::compare;
use flotsam::internals::device::{KernelStyle, Shaders};
use flotsam::internals::passes::Pass;

use crate::support::*;

#[test]
fn the_stress_scenes_agree() {
    let Some(gpu) = gpu() else { return };
    for (name, steps) in [
        ("stacks", 10),
        ("pyramid", 10),
        ("pile", 100),
        ("crates", 60),
        ("planet", 120),
        ("rocks", 80),
        ("ragdolls", 50),
        ("chains", 20),
    ] {
        // The long runs are there for their shapes, and a fixed effort keeps them quick.
        let options = SceneOptions::default().bodies(150);
        let options = if steps >= 80 { options.set("world.substeps=2") } else { options };
        let report =
            compare::run(&Scene::open(name, &options).unwrap(), gpu, steps, || ()).unwrap();
        assert!(report.passed(), "{name}: {:?}", report.difference);
        let solve = report.passes.iter().find(|pass| pass.name == Pass::SolveContacts.name());
        assert!(solve.unwrap().statistics.records > 0);
    }
}

#[test]
fn the_small_scenes_agree() {
    let Some(gpu) = gpu() else { return };
    for name in [
        "rocket",
        "lift",
        "ocean",
        "platform",
        "galaxy",
        "ice_and_rubber",
        "gate",
        "bullets",
        "door",
        "walk",
        "car",
    ] {
        let options = SceneOptions::default()
            .set("world.events=true")
            .set("world.timestep=0.04")
            .set("world.substeps=2");
        let scene = Scene::open(name, &options).unwrap();
        let max_steps = if scene.bodies().count() > 50 { 25 } else { 110 };
        let report = compare::run(&scene, gpu, scene.steps().min(max_steps), || ()).unwrap();
        assert!(report.passed(), "{name}: {:?}", report.difference);
    }
}

#[test]
fn the_terrain_agrees() {
    let Some(gpu) = gpu() else { return };
    let options = SceneOptions::default().bodies(100).set("world.substeps=1");
    let small = options
        .set("body.hills.collider.hills={ size = 40, cells = 45, height = 3, wavelength = 60 }");
    let report = compare::run(&Scene::open("terrain", &small).unwrap(), gpu, 70, || ()).unwrap();
    assert!(report.passed(), "{:?}", report.difference);
}

#[test]
fn the_tiled_kernels_agree() {
    for gpu in both_styles().iter().filter(|gpu| gpu.style() == KernelStyle::Tiled) {
        let report = compare::run(&built_in("pyramid", 2500), gpu, 1, || ()).unwrap();
        assert!(report.passed(), "{:?}", report.difference);
    }
}

#[test]
fn a_difference_within_rounding_is_a_tie_and_a_larger_one_fails() {
    let Some(gpu) = gpu() else { return };
    // Each gap is the margin to within a rounding, so a shift of 2e-7 flips them and is a tie.
    let gaps = |gap: f32| {
        parse(&format!(
            "[[body]]\ncollider = {{ shape = 'sphere' }}\nrepeat = {{ grid = [2, 1, 1], spacing = [{0}, {0}, 0] }}",
            1.0 + gap
        ))
    };
    let shifted = |by: &str| {
        let to = format!("contact.separation < vec4f(context.margin - {by})");
        gpu.with_shaders(Shaders::new(gpu.style()).patch(
            "narrowphase/manifold",
            "contact.separation < vec4f(context.margin)",
            &to,
        ))
    };
    let tie = compare::run(&gaps(0.019_999_9), &shifted("2e-7"), 1, || ()).unwrap();
    assert!(tie.passed(), "{:?}", tie.difference);
    assert_eq!(
        tie.passes.iter().find(|pass| pass.name == "narrowphase").unwrap().statistics.ties,
        1
    );
    assert!(!compare::run(&gaps(0.019_99), &shifted("2e-5"), 1, || ()).unwrap().passed());
}

#[test]
fn a_tumbling_body_that_becomes_a_character_agrees() {
    let Some(gpu) = gpu() else { return };
    let scene = parse(
        "body = [
            { name = 'hero', angular_velocity = [5, 3, 0] },
            { kind = 'kinematic', parent = 'hero', position = [0, 1, 0] },
        ]
        action = [{ at = 0.2, body = 'hero', set = { character = {} } }]",
    );
    let report = compare::run(&scene, gpu, 15, || ()).unwrap();
    assert!(report.passed(), "{:?}", report.difference);
}
