//! `compare` catches a fault that is planted in any pass's shader, and names that pass.

pub mod table;

use flotsam::internals::compare;
use flotsam::internals::device::Shaders;
use flotsam::internals::passes::Pass;

use self::table::*;
use crate::support::*;

#[test]
fn a_planted_fault_is_traced_to_its_pass() {
    let faults =
        [FAULTS, SHAPE_FAULTS, LINK_FAULTS, HARD_FAULTS, MARINE_FAULTS, BATCH_FAULTS].concat();
    assert!(Pass::ALL.iter().all(|pass| faults.iter().any(|fault| fault.0 == *pass)));
    trace(&parse(EVERYTHING), FAULTS, 40);
}

#[test]
fn a_fault_planted_in_hulls_meshes_or_queries_is_traced_to_its_pass() {
    trace(&parse(SHAPES), SHAPE_FAULTS, 40);
}

#[test]
fn a_fault_planted_in_joints_wheels_or_characters_is_traced_to_its_pass() {
    trace(&parse(LINKS), LINK_FAULTS, 40);
}

#[test]
fn a_fault_planted_in_the_passes_for_hard_scenes_is_traced_to_its_pass() {
    trace(&parse(HARD), HARD_FAULTS, 5);
}

#[test]
fn a_fault_planted_in_marine_water_or_moorings_is_traced_to_its_pass() {
    trace(&parse(MARINE), MARINE_FAULTS, 5);
}

#[test]
fn a_fault_planted_in_batches_or_arrays_is_traced_to_its_pass() {
    trace(&Scene::parse(BATCH, &SceneOptions::default().worlds(2)).unwrap(), BATCH_FAULTS, 2);
}

/// Plants each fault in turn, and requires `compare` to fail in its pass on a scene that otherwise passes.
fn trace(scene: &Scene, faults: &[Fault], steps: u64) {
    let Some(gpu) = gpu() else { return };
    assert!(compare::run(scene, gpu, steps, || ()).unwrap().passed());
    for &(pass, file, from, to) in faults {
        let faulty = gpu.with_shaders(Shaders::new(gpu.style()).patch(file, from, to));
        let report = compare::run(scene, &faulty, steps, || ()).unwrap();
        assert!(!report.passed(), "the fault in {file} went unseen");
        let difference = report.difference.unwrap();
        assert_eq!(difference.pass, pass.name(), "{difference:?}");
        // These come after the last step, and count toward the one that would follow.
        let is_last = [Pass::ResetWorlds, Pass::ExpandArray].contains(&pass);
        assert_eq!(difference.step, report.steps + u64::from(is_last));
        // A metric and an array are of many bodies at once.
        let is_of_many = [Pass::ReduceMetrics, Pass::ReadArray, Pass::ExpandArray].contains(&pass);
        assert!(difference.body.is_some() || is_of_many, "{difference:?}");
    }
}
