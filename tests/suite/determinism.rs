//! Checks that results are bit-identical whatever the buffer capacities, the number of steps in
//! flight, the thread count and the kernel style.

use flotsam::internals::never_keeping_pairs;

use crate::support::*;

/// A fixed, low effort keeps these tests quick. `effort.rs` has their like for hard islands.
fn two_substeps() -> Settings {
    earth().substeps(2)
}

/// Builds a pile while adding, removing and editing bodies. The deck under the pile has enough
/// contacts that its impulses are gathered as a hub's.
///
/// Returns the final state hash, and the number of steps that were redone after a buffer overflow.
pub fn run_edited_pile(mut world: World, wait_each_step: bool) -> (u64, u64) {
    world.put(ground());
    world.put(solid(Collider::cuboid([16.0, 0.2, 16.0]), [5.0, 0.1, 5.0]).mass(200.0));
    let shapes = [Collider::cuboid([0.9; 3]), Collider::sphere(0.5), Collider::capsule(0.3, 1.0)];
    let mut bodies = Vec::new();
    for step in 0..40 {
        for k in 6 * step..6 * step + 6 {
            let at = vec3((k % 10) as f32, 0.7 + (k / 100) as f32, (k / 10 % 10) as f32)
                + 0.1 * (k as f32).sin();
            bodies.push(world.put(solid(shapes[k % 3].clone(), at).velocity([0.0, -2.0, 0.0])));
        }
        world.remove(bodies.remove(step)).unwrap();
        world
            .body(bodies[step])
            .unwrap()
            .set_velocity([1.0, 2.0, 0.0])
            .unwrap()
            .set_mass(3.0)
            .unwrap();
        world.step().unwrap();
        if wait_each_step {
            world.wait().unwrap();
        }
    }
    assert!(world.summary().unwrap().contacts > 100);
    (world.hash(), engine_of(&mut world).counters().redone_steps)
}

#[test]
fn buffer_overflows_and_steps_in_flight_do_not_change_the_result() {
    let Some(gpu) = gpu() else { return };
    let run = |capacity, wait| {
        run_edited_pile(world_on(gpu, two_substeps().initial_contacts(capacity)).unwrap(), wait)
    };
    let (expected, _) = run(20_000, true);
    for (capacity, wait) in [(20_000, false), (0, true), (4, false)] {
        let (hash, redone) = run(capacity, wait);
        assert_eq!(hash, expected, "with a capacity of {capacity}");
        assert!(capacity > 4 || redone > 3, "only {redone} steps were redone");
    }
}

#[test]
fn reusing_the_pair_list_does_not_change_the_result() {
    for (keeping, rebuilding) in
        worlds(two_substeps()).zip(worlds(never_keeping_pairs(two_substeps())))
    {
        assert_eq!(run_edited_pile(keeping, false).0, run_edited_pile(rebuilding, false).0);
    }
    let scene = built_in("stacks", 100);
    for pair in worlds(earth()).zip(worlds(never_keeping_pairs(earth()))) {
        let hashes = [pair.0, pair.1].map(|world| {
            let mut playback = scene.start_in(world).unwrap();
            playback.world().run(0.5);
            playback.world().hash()
        });
        assert_eq!(hashes[0], hashes[1]);
    }
}

#[test]
fn the_tiled_and_the_serial_kernels_agree() {
    if let [serial, tiled] = both_styles() {
        let [serial, tiled] = [serial, tiled]
            .map(|context| run_edited_pile(world_on(context, two_substeps()).unwrap(), false).0);
        assert_eq!(serial, tiled);
    }
}

#[test]
fn the_thread_count_does_not_change_the_result() {
    let hashes = [1, 2, 7].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut playback = built_in("pile", 1500).start(Backend::Cpu).unwrap();
            playback.world().run(1.5);
            playback.world().hash()
        })
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}
