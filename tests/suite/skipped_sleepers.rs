//! While most bodies sleep, both backends skip them. In `compare` the CPU twins visit every body, so
//! it finds any that the GPU has skipped wrongly.

use flotsam::internals::{compare, never_keeping_pairs};
use flotsam::profile;

use crate::support::*;

/// 900 balls fall asleep, while one is kept awake. `actions` then disturb the others.
fn field(actions: &str) -> Scene {
    parse(&format!(
        "world = {{ timestep = 0.05, substeps = 1, events = true }}
        body = [
            {{ kind = 'static', position = [0, -0.5, 0], collider = {{ shape = 'box', size = [99, 1, 99] }} }},
            {{ name = 'ball', position = [-20, 0.5, -20], collider = {{ shape = 'sphere' }}, repeat = {{ grid = [30, 1, 30], spacing = [1.1, 1, 1.03] }} }},
        ]
        action = [{{ until = 9, body = 'ball[400]', force = [0, 1e-3, 0] }}, {actions}]"
    ))
}

/// The items that the next step will visit. It is zero unless they are under half of all.
fn active_items(world: &mut World) -> u32 {
    download(world, &[Buffer::Status]).unwrap().status[0].active_item_count
}

#[test]
fn one_awake_body_leaves_most_blocks_alone_until_it_hits_another() {
    let Some(gpu) = gpu() else { return };
    // The push is too gentle to leave the fat AABB before it reaches `ball[430]`.
    let scene = field("{ at = 1.2, body = 'ball[400]', set = { velocity = [0, 0, 0.3] } }");
    let mut playback = scene.start_in(world_on(gpu, scene.settings().clone()).unwrap()).unwrap();
    (0..22).for_each(|_| playback.step().unwrap());
    assert_eq!(playback.world().summary().unwrap().awake, 1);
    assert_ne!(active_items(playback.world()), 0);
    (0..10).for_each(|_| playback.step().unwrap());
    assert!(playback.world().summary().unwrap().awake > 1);
}

#[test]
fn sleepers_that_are_edited_hit_or_removed_agree_with_the_cpu() {
    let Some(gpu) = gpu() else { return };
    let scene = field(
        "{ at = 0.8, body = 'ball[800]', force = [0, 20, 0] },
        { at = 0.9, body = 'ball[400]', set = { velocity = [0, 0, 0.3], mass = 3 } },
        { at = 1.15, body = 'ball[200]', remove = true },
        { at = 1.25, gravity = [0, -5, 0] }",
    );
    let report = compare::run(&scene, gpu, 27, || ()).unwrap();
    assert!(report.passed(), "{:?}", report.difference);
}

/// A world that rebuilds its pair list in every step skips nothing.
#[test]
fn skipping_changes_no_bit() {
    let scene = field(
        "{ at = 0.8, body = 'ball[800]', force = [0, 20, 0] },
        { at = 0.9, body = 'ball[400]', set = { velocity = [0, 0, 0.3], mass = 3 } },
        { at = 1.5, body = 'ball[200]', remove = true },
        { at = 1.6, body = 'ball[100]', set = { kind = 'kinematic', velocity = [0.2, 0, 0] } },
        { at = 2.4, gravity = [0, -5, 0] }",
    );
    let settings = scene.settings().clone();
    for (skipping, visiting) in worlds(settings.clone()).zip(worlds(never_keeping_pairs(settings)))
    {
        let mut playbacks = [skipping, visiting].map(|world| scene.start_in(world).unwrap());
        for step in 0..52 {
            let [a, b] = playbacks.each_mut().map(|playback| {
                playback.step().unwrap();
                (playback.world().hash(), playback.world().take_events().unwrap().len())
            });
            assert_eq!(a, b, "in step {step}");
        }
    }
}

#[test]
fn a_profile_counts_no_bytes_for_skipped_sleepers() {
    let scene = field("");
    for backend in [Backend::Cpu].into_iter().chain(gpu().map(|_| Backend::Gpu)) {
        let [awake, asleep] = [2..4, 30..32].map(|steps| {
            let report = profile::run(&scene, backend.clone(), steps, || ()).unwrap();
            report.passes.iter().find(|pass| pass.name == "compute_aabbs").unwrap().bytes_per_step
        });
        assert!(0.0 < asleep && asleep < awake / 2.0, "{asleep} of {awake} B on {backend:?}");
    }
}
