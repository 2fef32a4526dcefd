//! `compare` and `profile`, called from a program.

use flotsam::{Error, PassGroup, compare, profile};

use crate::support::*;

#[test]
fn a_program_can_compare_the_backends() {
    let scene = built_in("stacks", 20);
    let refusal = compare::run(&scene, Backend::Cpu, 1, || ()).unwrap_err();
    assert!(matches!(refusal, Error::Invalid(invalid) if invalid.key() == "backend"));

    let Some(_) = gpu() else { return };
    let mut steps_seen = 0;
    let report = compare::run(&scene, Backend::Auto, 3, || steps_seen += 1).unwrap();
    assert!(report.passed(), "{:?}", report.difference);
    assert_eq!((report.steps, report.whole_step.calls, steps_seen), (3, 3, 9));
    assert!(report.passes.is_sorted_by_key(|pass| pass.group));
    let aabbs = report.passes.iter().find(|pass| pass.name == "compute_aabbs").unwrap();
    // Twenty cubes and the floor, in each of three steps.
    assert_eq!((aabbs.group, aabbs.statistics.records), (PassGroup::Broadphase, 63));
}

#[test]
fn a_program_can_profile_a_scene() {
    let options = SceneOptions::default().bodies(20).set("world.substeps=3").set("world.sweeps=2");
    let scene = Scene::open("stacks", &options.set("world.fuse_islands=false")).unwrap();
    assert!(profile::run(&scene, Backend::Cpu, 5..5, || ()).is_err());

    for backend in [Backend::Cpu].into_iter().chain(gpu().map(|_| Backend::Gpu)) {
        let mut steps_seen = 0;
        let report = profile::run(&scene, backend, 2..6, || steps_seen += 1).unwrap();
        assert_eq!((report.steps, steps_seen), (4, 12));
        let solve = report.passes.iter().find(|pass| pass.name == "solve_contacts").unwrap();
        assert_eq!((solve.group, solve.calls_per_step), (PassGroup::Solver, 6.0));
        assert_eq!(report.calls.iter().filter(|call| call.name == "solve_contacts").count(), 24);
        assert!(report.passes.is_sorted_by_key(|pass| pass.group));
        assert!(
            report
                .buffers
                .iter()
                .any(|buffer| buffer.name == "fat_aabbs" && buffer.bytes >= 21 * 32)
        );
        assert_eq!(report.counters.dispatches > 0, report.backend.gpu);
    }
}
