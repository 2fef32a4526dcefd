//! The bytes and the spreads that `profile` reports, against numbers worked out by hand.

use std::time::Duration;

use flotsam::internals::engine::Span;
use flotsam::internals::flags::Features;
use flotsam::internals::passes::Pass;
use flotsam::internals::profile::{Fields, PassTimes, bytes_moved, time_copies, touched_fields};
use flotsam::internals::records::{DispatchParams, Params, Status};
use flotsam::internals::schedule::Stage;
use flotsam::profile;

use crate::support::*;

/// Ten bodies with seven contacts, of which three bodies and two contacts run eight iterations.
fn small_world() -> (Params, Status) {
    let params = Params { body_count: 10, collider_count: 10, ..Params::default() };
    let status = Status {
        entry_count: 20,
        pair_count: 30,
        constraint_count: 7,
        contact_count: 7,
        adjacent_count: 14,
        hard_iterations: 8,
        hard_contact_count: 2,
        hard_body_count: 3,
        ..Status::default()
    };
    (params, status)
}

fn stage(pass: Pass, iteration: u32, is_extra: bool) -> Stage {
    let dispatch = DispatchParams { iteration, is_extra: is_extra.into(), ..Default::default() };
    Stage { pass, dispatch }
}

/// The constraint, the bias, two iterates read and one written, and the world impulse.
const CONTACT_BYTES: u64 = 224 + 32 + 3 * 32 + 36;
/// The adjacency range, the solver body, the free velocity and the velocity.
const GATHERED_BODY_BYTES: u64 = 16 + 80 + 32 + 32;

#[test]
fn an_iteration_moves_each_of_its_records_once() {
    let (params, status) = small_world();
    let bytes = |pass| bytes_moved(&stage(pass, 1, false), &params, &status);
    assert_eq!(bytes(Pass::SolveContacts), 7 * CONTACT_BYTES + 10 * 32);
    assert_eq!(bytes(Pass::GatherImpulses), 10 * GATHERED_BODY_BYTES + 14 * 4 + 7 * 36);
}

#[test]
fn a_one_point_contact_moves_part_of_its_constraint() {
    let (params, status) = small_world();
    let bytes = |one_point_count| {
        let status = Status { one_point_count, ..status };
        bytes_moved(&stage(Pass::SolveContacts, 1, false), &params, &status)
    };
    assert_eq!(bytes(0) - bytes(5), 5 * (224 - 128));
}

#[test]
fn an_extra_iteration_counts_only_the_hard_items() {
    let (params, status) = small_world();
    let bytes = |pass, iteration| bytes_moved(&stage(pass, iteration, true), &params, &status);
    // Each item also has an index in `hard_items`.
    assert_eq!(bytes(Pass::SolveContacts, 7), 2 * (CONTACT_BYTES + 4) + 3 * 32);
    assert_eq!(bytes(Pass::GatherImpulses, 7), 3 * (GATHERED_BODY_BYTES + 4) + 4 * 4 + 2 * 36);
    assert_eq!((bytes(Pass::SolveContacts, 8), bytes(Pass::GatherImpulses, 8)), (0, 0));
}

#[test]
fn a_small_island_is_moved_once_and_not_in_each_iteration() {
    let (params, status) = small_world();
    let params = Params { features: Features::FUSED_ISLANDS, ..params };
    let status = Status {
        has_unfused_bodies: 1,
        unfused_body_count: 3,
        unfused_contact_count: 2,
        island_group_count: 1,
        ..status
    };
    let mut iteration = stage(Pass::SolveContacts, 1, false);
    iteration.dispatch.skips_small_islands = 1;
    assert_eq!(bytes_moved(&iteration, &params, &status), 2 * CONTACT_BYTES + 3 * 32);
    // A contact's constraint, bias, iterate (both ways) and two sides. A body's range, its solver
    // body with the flags written, and its two velocities and delta both ways.
    let (contact, body) = (224 + 48 + 2 * 32 + 2 * 4, 16 + 80 + 32 + 2 * (2 * 32 + 80));
    assert_eq!(bytes_moved(&Pass::SolveIslands.into(), &params, &status), 5 * contact + 7 * body);
}

#[test]
fn a_pass_with_no_work_moves_nothing() {
    let (params, status) = small_world();
    let bytes = |pass: Pass, rebuild, halted| {
        bytes_moved(&pass.into(), &params, &Status { rebuild, halted, ..status })
    };
    assert_eq!(bytes(Pass::SortEntries, 1, 0), 20 * (8 + 8));
    assert_eq!(bytes(Pass::BinColliders, 1, 0), 10 * 32 + 20 * 8);
    for pass in [Pass::SortEntries, Pass::BinColliders] {
        assert_eq!((bytes(pass, 0, 0), bytes(pass, 1, 1)), (0, 0));
    }
}

#[test]
fn a_field_costs_its_sector_and_not_its_record() {
    let (params, status) = small_world();
    let bytes = |pass: Pass| bytes_moved(&pass.into(), &params, &status);
    // One flag of each 224-byte constraint, and each body's velocity.
    assert_eq!(bytes(Pass::FindPoorResults), 7 * 32 + 10 * 32);
    // Only the 7 pairs with a constraint, of 30. Each has an index, a pair and five of its manifold's
    // sectors read, and a bias, two iterates and a world impulse written.
    assert_eq!(bytes(Pass::WarmStart), 7 * (4 + 24 + 5 * 32 + 48 + 2 * 32 + 36));
}

#[test]
fn one_wheel_is_not_charged_for_the_whole_world() {
    let bytes = |count| {
        let params = Params {
            wheel_count: 1,
            body_count: count,
            collider_count: count,
            geometry_word_count: count,
            ..Params::default()
        };
        bytes_moved(&Pass::WheelRaycast.into(), &params, &Status::default())
    };
    assert!(bytes(10) > 0 && bytes(1_000_000) == bytes(10));
}

#[test]
fn every_touched_field_is_in_its_record() {
    for (&pass, iteration) in Pass::ALL.iter().flat_map(|pass| [(pass, 0), (pass, 1)]) {
        for &buffer in pass.info().reads.iter().chain(pass.info().writes) {
            let (read, written) = touched_fields(&stage(pass, iteration, false), buffer);
            assert!(pass.info().writes.contains(&buffer) || matches!(written, Fields::Only([])));
            for fields in [read, written] {
                let Fields::Only(names) = fields else { continue };
                for name in names {
                    let exists = buffer.layout().fields.iter().any(|field| field.name == *name);
                    assert!(exists, "{pass:?}: {buffer:?} has no `{name}`");
                }
            }
        }
    }
}

#[test]
fn the_spread_is_over_steps_and_counts_those_without_a_call() {
    let (params, status) = small_world();
    let span = |&millis: &u64| Span {
        pass: Pass::SortEntries,
        dispatch: DispatchParams::default(),
        params,
        status: Status { rebuild: 1, ..status },
        start: Duration::ZERO,
        duration: Duration::from_millis(millis),
    };
    let mut times = PassTimes::default();
    for calls in [&[][..], &[4, 5], &[2], &[7], &[6], &[]] {
        times.add_step(&Vec::from_iter(calls.iter().map(span)));
    }
    let [pass] = times.finish()[..] else { panic!("one pass was called") };
    // In order, the steps took 0, 0, 2, 6, 7 and 9 ms.
    let spread = [pass.spread.min, pass.spread.median, pass.spread.max, pass.time_per_step];
    assert_eq!(spread, [0, 4, 9, 4].map(Duration::from_millis));
    assert_eq!(pass.bytes_per_step, 5.0 * 320.0 / 6.0);
}

#[test]
fn both_backends_count_the_same_bytes_in_a_scene() {
    let options = SceneOptions::default().bodies(20).set("world.substeps=3").set("world.sweeps=2");
    let scene = Scene::open("stacks", &options.set("world.fuse_islands=false")).unwrap();
    for backend in [Backend::Cpu].into_iter().chain(gpu().map(|_| Backend::Gpu)) {
        let report = profile::run(&scene, backend, 0..4, || ()).unwrap();
        let bytes =
            |name| report.passes.iter().find(|pass| pass.name == name).unwrap().bytes_per_step;
        // Twenty cubes each rest on one contact. Each substep reads the 21 bodies' velocities in
        // both iterations, and their deltas in the first. That one reads and writes the whole bias of 48
        // bytes, and reads one iterate fewer.
        let contact = 2 * CONTACT_BYTES + 2 * (48 - 32);
        assert_eq!(bytes("solve_contacts"), (3 * (20 * contact + 21 * 3 * 32)) as f64);
        // Only the first of the four steps builds a pair list: 20 pairs, read and written in two lists.
        assert_eq!(bytes("commit_pairs"), (20 * 4 * 24 / 4) as f64);
        assert_eq!((report.bodies, report.sleeping_bodies, report.idle_steps), (20.0, 0.0, 0));
        assert_eq!(
            report.copy_bytes_per_second.is_some(),
            report.backend.gpu && !report.backend.software
        );
    }
}

#[test]
fn a_pass_that_the_gpu_leaves_out_keeps_its_row() {
    let Some(_) = gpu() else { return };
    let report = profile::run(&built_in("stacks", 20), Backend::Gpu, 20..22, || ()).unwrap();
    let calls = |name| report.passes.iter().find(|pass| pass.name == name).unwrap().calls_per_step;
    assert_eq!([calls("sort_entries"), calls("prepare_contacts")], [0.0, 1.0]);
}

#[test]
fn a_sleeping_world_is_reported() {
    let report = profile::run(&built_in("stacks", 20), Backend::Cpu, 200..210, || ()).unwrap();
    assert_eq!((report.bodies, report.sleeping_bodies, report.idle_steps), (20.0, 20.0, 10));
}

#[test]
fn a_copy_counts_its_bytes_as_read_and_as_written() {
    let Some(context) = gpu() else { return };
    // A copy's size must be a multiple of four.
    let copies = time_copies(context, 65_538).unwrap();
    assert_eq!(copies.bytes_moved, 8 * 2 * 65_536);
}
