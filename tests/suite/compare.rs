//! `compare` passes on valid scenes, even with the rounding of a real GPU, and tells a tie from a
//! real difference.

use flotsam::compare::Report;
use flotsam::internals::device::{KernelStyle, Shaders};
use flotsam::internals::{built_in_scenes, compare};

use crate::loose::loose_gpu;
use crate::scene_generator::seeds;
use crate::support::*;

/// Ties must stay rare, or they could hide a fault. A pass may have this share of its records, and
/// `FEW_TIES` more.
pub const MAX_TIE_SHARE: f64 = 0.01;
const FEW_TIES: u64 = 5;

/// What is wrong with a report: its difference, or else a pass with too many ties.
pub fn complaint(report: &Report, tie_share: f64) -> Option<String> {
    if !report.passed() {
        return Some(format!("{:?}", report.difference));
    }
    let passes = report.passes.iter().map(|pass| (pass.name, pass.statistics));
    let mut rows = passes.chain([("whole step", report.whole_step)]);
    let (name, statistics) = rows.find(|(_, statistics)| {
        statistics.ties > FEW_TIES + (tie_share * statistics.records as f64) as u64
    })?;
    Some(format!("{name} has too many ties: {statistics:?}"))
}

/// Each built-in scene, with its number of bodies if it can be resized, and of steps.
const SCENES: &[(&str, Option<u64>, u64)] = &[
    ("stacks", Some(100), 5),
    ("pyramid", Some(100), 3),
    ("pile", Some(150), 60),
    ("crates", Some(100), 40),
    ("planet", Some(150), 60),
    ("terrain", Some(100), 60),
    ("rocks", Some(150), 50),
    ("ragdolls", Some(100), 40),
    ("chains", Some(100), 8),
    ("large_pyramid", Some(10), 1),
    ("many_pyramids", Some(14), 1),
    ("joint_grid", Some(16), 2),
    ("convex_pile", Some(80), 1),
    ("washer", Some(8), 21),
    ("wall", Some(56), 3),
    ("planks", Some(80), 2),
    ("great_pyramid", None, 1),
    ("arch", None, 3),
    ("dominoes", None, 12),
    ("quake", None, 40),
    ("truck", None, 40),
    ("tower", None, 3),
    ("rocket", None, 70),
    ("lift", None, 70),
    ("ocean", None, 25),
    ("platform", None, 25),
    ("galaxy", None, 25),
    ("ice_and_rubber", None, 70),
    ("gate", None, 70),
    ("bullets", None, 25),
    ("door", None, 70),
    ("walk", None, 110),
    ("car", None, 70),
    ("containers", None, 8),
    ("harbour", None, 25),
    ("drift", Some(100), 40),
];

/// Each seed has its own timestep, as many scenes have nothing random in them. The long runs are there
/// for their shapes, and one substep keeps them quick.
#[test]
fn the_built_in_scenes_agree_when_loose() {
    assert!(built_in_scenes().all(|name| SCENES.iter().any(|scene| scene.0 == name)));
    let Some(gpu) = loose_gpu() else { return };
    let mut complaints = String::new();
    for seed in seeds(1) {
        for &(name, bodies, steps) in SCENES {
            let mut options =
                (bodies.into_iter().fold(SceneOptions::default(), SceneOptions::bodies))
                    .set("world.events=true")
                    .set(format!("world.seed={seed}"))
                    .set(format!("world.timestep={}", 0.033 - 1e-4 * (seed % 100) as f32));
            if steps > 20 || name == "great_pyramid" {
                options = options.set("world.substeps=1");
            }
            let report =
                compare::run(&Scene::open(name, &options).unwrap(), gpu, steps, || ()).unwrap();
            let complaint = complaint(&report, MAX_TIE_SHARE);
            println!("{name}, seed {seed}: {}", complaint.as_deref().unwrap_or("agrees"));
            complaints
                .extend(complaint.map(|complaint| format!("{name}, seed {seed}: {complaint}\n")));
        }
    }
    assert!(complaints.is_empty(), "{complaints}");
}

/// Rounding grows most over the iterations of a hard island, and in the spin of a thin rod.
#[test]
fn fused_hard_islands_and_thin_rods_agree_when_loose() {
    let Some(gpu) = loose_gpu() else { return };
    let scene = parse(
        "body = [
            { kind = 'static', position = [0, -0.5, 0], collider = { shape = 'box', size = [40, 1, 40] } },
            { position = [-5, 0.07, 0], mass = 25, collider = { shape = 'box', size = [1.2, 0.14, 0.8] } },
            { position = [-5, 0.66, 0], mass = 1000, collider = { shape = 'box', size = [1.2, 1, 0.8] } },
            { position = [0, 0.5, 0], mass = 0.6, collider = { shape = 'box', size = [0.01, 1, 0.01] }, repeat = { grid = [3, 1, 3], spacing = [1.5, 1, 1.5], rotation_jitter = [40, 180, 40] } },
        ]",
    );
    let report = compare::run(&scene, gpu, 12, || ()).unwrap();
    assert!(report.passes.iter().any(|pass| pass.name == "solve_islands"));
    assert_eq!(complaint(&report, MAX_TIE_SHARE), None);
}

/// The impact amplifies rounding a thousandfold within one step.
#[test]
fn a_tonne_that_lands_on_pallets_is_no_difference() {
    let Some(gpu) = gpu() else { return };
    let scene = parse(
        "body = [
            { kind = 'static', position = [0, -0.5, 0], collider = { shape = 'box', size = [100, 1, 100] } },
            { position = [0, 0.072, 0], mass = 25, collider = { shape = 'box', size = [1.2, 0.144, 0.8], material = 'wood' }, repeat = { grid = [1, 3, 1], spacing = [3, 0.144, 1] } },
            { position = [0.15, 0.95, 0], mass = 1000, collider = { shape = 'box', size = [1, 0.9, 0.7], material = 'wood' } },
        ]",
    );
    let report = compare::run(&scene, gpu, 11, || ()).unwrap();
    assert!(report.passed(), "{:?}", report.difference);
}

#[test]
fn a_whole_step_is_checked_as_closely_far_out_as_at_the_origin() {
    let Some(gpu) = gpu() else { return };
    // Each pass's error is within its tolerance, but 64 substeps add up to 10 cm/s.
    let from = "free_velocities[i].linear = linear;";
    let to = "linear.z += 1.5e-3; free_velocities[i].linear = linear;";
    let faulty =
        gpu.with_shaders(Shaders::new(gpu.style()).patch("forces/integrate_velocities", from, to));
    for x in [0, 1000] {
        let scene = parse(&format!(
            "world.substeps = 64\n[[body]]\nposition = [{x}, 0, 0]\nvelocity = [0, 200, 0]"
        ));
        let difference = compare::run(&scene, &faulty, 1, || ()).unwrap().difference;
        assert_eq!(difference.map(|difference| difference.pass), Some("whole step"), "at {x} m");
    }
}

#[test]
fn a_cached_axis_that_does_not_separate_is_a_difference() {
    let Some(gpu) = gpu() else { return };
    let scene = parse(
        "[[body]]
        collider = { shape = 'cylinder', radius = 0.5, height = 1 }
        repeat = { grid = [2, 1, 2], spacing = [0.9, 1, 0.9] }",
    );
    let from = "one_point(normal, vec3f(), FAR)";
    let faulty =
        Shaders::new(gpu.style()).patch("narrowphase/convex", from, "one_point(UP, vec3f(), FAR)");
    let difference = compare::run(&scene, &gpu.with_shaders(faulty), 1, || ()).unwrap().difference;
    assert!(difference.is_some_and(|difference| difference.detail.contains("normal")));
}

#[test]
fn drift_is_measured_beside_that_of_one_rounding() {
    let Some(gpu) = gpu() else { return };
    let scene = parse("world.substeps = 1\n[[body]]\nposition = [100, 0, 0]");
    let report = compare::run(&scene, gpu, 10, || ()).unwrap();
    assert!(report.drift.is_sorted_by(|a, b| a.steps < b.steps));
    let last = report.drift.last().unwrap();
    assert_eq!((last.steps, last.max_distance), (10, report.free_runs.unwrap().max_distance));
    // A falling body amplifies nothing. It began 100 ε away, along x.
    near(last.max_rounding_distance / (100.0 * f32::EPSILON), 1.0, 0.35);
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

#[test]
fn rare_faults_and_faults_in_thin_bodies_are_not_excused() {
    let Some(gpu) = gpu() else { return };
    let boxes = "world.substeps = 1
        [[body]]
        kind = 'static'
        position = [0, -0.5, 0]
        collider = { shape = 'box', size = [20, 1, 20] }
        [[body]]
        position = [0, 0.5, 0]
        collider = { shape = 'box' }
        repeat = { grid = [5, 1, 5], spacing = [2, 2, 2] }";
    let rod = "[[body]]\ncollider = { shape = 'cylinder', radius = 0.003, height = 3 }";
    let (velocities, store) =
        ("forces/integrate_velocities", "free_velocities[i].linear = linear;");
    let sporadic = format!("linear.x += f32(bitcast<u32>(linear.y) % 7u == 3u); {store}");
    let aligned = "if all(b.rotation.xyz == vec3f()) && all(a.rotation.xyz == vec3f()) { contact.separation -= 5e-4; } var m";
    let deep = "contact.separation -= 0.05 * f32(bitcast<u32>(a.position.y) % 64u == 0u); var m";
    for (scene, file, from, to, pass) in [
        (boxes, velocities, store, &*sporadic, "integrate_velocities"),
        (boxes, "narrowphase/manifold", "var m", aligned, "narrowphase"),
        (boxes, "narrowphase/manifold", "var m", deep, "narrowphase"),
        (
            rod,
            velocities,
            "* world_of(i).gravity",
            "* 0.99 * world_of(i).gravity",
            "integrate_velocities",
        ),
    ] {
        let faulty = gpu.with_shaders(Shaders::new(gpu.style()).patch(file, from, to));
        let difference = compare::run(&parse(scene), &faulty, 30, || ()).unwrap().difference;
        assert_eq!(difference.map(|difference| difference.pass), Some(pass), "{to}");
    }
}
