//! Limits what a step may cost in dispatches, transfers, waits and memory. Unlike timings, these
//! counts are the same on every machine.

use flotsam::internals::records::{Status, StepWarnings};

use crate::support::*;

#[test]
fn a_steady_step_stays_within_its_dispatch_and_transfer_budget() {
    let Some(gpu) = gpu() else { return };
    for name in ["stacks", "crates", "planet"] {
        let scene = built_in(name, 200);
        // The crates are not steady yet: as they splash down, their need for iterations changes.
        let settings = scene.settings().clone().initial_contacts(5000);
        let settings = if name == "crates" { settings.sweeps(4) } else { settings };
        let mut playback = scene.start_in(world_on(gpu, settings).unwrap()).unwrap();
        let world = playback.world();
        // The stacks take a while to show that their pair list lasts.
        world.run(if name == "stacks" { 20.0 } else { 5.0 } * DT);
        let before = engine_of(world).counters();
        world.run(10.0 * DT);
        let after = engine_of(world).counters();
        assert!(after.dispatches - before.dispatches <= 10 * (80 + 2 * 16), "{name}: {after:?}");
        // Only a scene with waves uploads anything, because their phases change in every step.
        let wave_upload_bytes = if name == "crates" { 10 * 1000 } else { 0 };
        assert!(after.bytes_uploaded - before.bytes_uploaded <= wave_upload_bytes);
        let status_bytes = (size_of::<Status>() + size_of::<StepWarnings>()) as u64;
        assert!(after.bytes_read_back - before.bytes_read_back <= 10 * status_bytes);
        assert_eq!(
            (after.waits, after.buffers_made, after.bind_groups_made),
            (before.waits, before.buffers_made, before.bind_groups_made)
        );
    }
}

#[test]
fn characters_and_vehicles_never_make_the_host_wait_for_the_gpu() {
    let Some(gpu) = gpu() else { return };
    for name in ["walk", "car"] {
        // A step waits if it runs out of contacts or iterations, whatever is in the world.
        let options =
            SceneOptions::default().set("world.initial_contacts=999").set("world.sweeps=4");
        let scene = Scene::open(name, &options).unwrap();
        let mut playback =
            scene.start_in(world_on(gpu, scene.settings().clone()).unwrap()).unwrap();
        (0..40).for_each(|_| playback.step().unwrap());
        assert_eq!(engine_of(playback.world()).counters().waits, 0);
    }
}

#[test]
fn stacked_boxes_use_at_most_1480_bytes_per_body() {
    for mut playback in playbacks(&built_in("stacks", 10_000)) {
        playback.world().run(2.0 * DT);
        let summary = playback.world().summary().unwrap();
        assert_eq!(summary.contacts, 10_000);
        assert!(summary.memory_bytes <= 1480 * 10_000, "{} bytes", summary.memory_bytes);
    }
}

#[test]
fn a_new_plan_on_the_same_buffers_reuses_their_bind_groups() {
    let Some(gpu) = gpu() else { return };
    let mut world = world_on(gpu, earth()).unwrap();
    world.put(cube(Vec3::ZERO));
    let made = [2, 1, 2].map(|substeps| {
        world.set_settings(earth().substeps(substeps)).unwrap();
        world.run(DT);
        engine_of(&mut world).counters().bind_groups_made
    });
    assert!(made[0] > 0 && made[2] == made[1], "{made:?}");
}

#[test]
fn fused_stacks_that_keep_their_pair_list_take_at_most_40_dispatches() {
    let Some(gpu) = gpu() else { return };
    let mut playback = built_in("stacks", 200).start_in(world_on(gpu, earth()).unwrap()).unwrap();
    let world = playback.world();
    world.run(20.0 * DT);
    let before = engine_of(world).counters().dispatches;
    world.run(DT);
    let dispatches = engine_of(world).counters().dispatches - before;
    assert!(dispatches <= 40, "{dispatches}");
}

#[test]
fn a_force_on_each_of_many_bodies_is_one_dispatch() {
    for mut world in worlds(space()) {
        let bodies = world.add_bodies((0..5000).map(|k| Body::dynamic().at([k as f32, 0.0, 0.0])));
        let bodies = bodies.unwrap();
        world.get(bodies[0]);
        let before = engine_of(&mut world).counters().dispatches;
        for (k, &body) in bodies.iter().enumerate() {
            let impulse = [0.0, k as f32, 0.0];
            world.body(body).unwrap().add_force(impulse, ForceMode::Impulse).unwrap();
        }
        let states = world.states(&bodies).unwrap();
        assert!((0..).zip(states).all(|(k, state)| state.velocity.y == k as f32));
        let dispatches = engine_of(&mut world).counters().dispatches - before;
        assert_eq!(dispatches, u64::from(world.backend().gpu));
    }
}
