//! The loose device does what it says, and neither its rounding nor its order of threads does harm.
//! `compare.rs` runs the built-in scenes on it.

use flotsam::internals::compare;

use super::loose_gpu;
use crate::compare::{MAX_TIE_SHARE, complaint};
use crate::determinism::run_edited_pile;
use crate::planted_faults;
use crate::support::*;

#[test]
fn the_loose_device_rounds_differently() {
    let (Some(plain), Some(loose)) = (gpu(), loose_gpu()) else { return };
    let [on_plain, on_loose] = [plain, loose].map(|context| {
        let mut world = world_on(context, space()).unwrap();
        let top =
            world.put(block([1.0, 2.0, 3.0], Vec3::ZERO, 1.0).angular_velocity([1.0, 2.0, 3.0]));
        world.run(0.2);
        world.get(top).rotation
    });
    assert_ne!(on_plain, on_loose);
    assert!(on_plain.abs_diff_eq(on_loose, 1e-5));
}

/// In each of these, rounding errors are far larger than the results suggest.
#[test]
fn long_rays_large_triangles_and_thin_rods_agree() {
    let Some(gpu) = loose_gpu() else { return };
    let ray = |k: u32| {
        let [x, z] = [k / 4, k % 4].map(|k| 0.3 * k as f32 - 0.45);
        format!("[[query]]\norigin = [{x}, 500, {z}]\ndirection = [0, -1, 0]\n")
    };
    let rays = "world = { gravity = [0, 0, 0], substeps = 1 }
        [[body]]
        angular_velocity = [1, 2, 3]
        collider = { shape = 'box', size = [0.9, 0.9, 0.9] }\n"
        .to_owned()
        + &String::from_iter((0..16).map(ray));
    let triangles = "world.substeps = 1
        [[body]]
        kind = 'static'
        collider = { shape = 'mesh', triangles = [[0, 1, 2], [0, 2, 3]], vertices = [[-5e3, 0, -5e3], [-5e3, 0, 5e3], [5e3, 0, 5e3], [5e3, 0, -5e3]] }
        [[body]]
        position = [-1, 0.2, -1]
        collider = { shape = 'box', size = [0.1, 0.1, 0.1] }
        repeat = { grid = [4, 1, 4], spacing = [0.5, 0.5, 0.5], rotation_jitter = [180, 180, 180] }";
    let rods = "world.substeps = 1
        [[body]]
        kind = 'static'
        position = [0, -0.5, 0]
        collider = { shape = 'box', size = [100, 1, 100] }
        [[body]]
        position = [0, 5, 0]
        velocity = [0, -5, 0]
        density = 7800
        collider = { shape = 'cylinder', radius = 0.01, height = 10 }
        repeat = { grid = [3, 1, 3], spacing = [1.25, 1.25, 1.25], rotation_jitter = [180, 180, 180] }";
    // Cubes on the diagonal are cut by an edge that is known only to half a millimetre.
    for (text, steps, tie_share) in
        [(&*rays, 15, MAX_TIE_SHARE), (triangles, 30, 0.05), (rods, 45, MAX_TIE_SHARE)]
    {
        let report = compare::run(&parse(text), gpu, steps, || ()).unwrap();
        assert_eq!(complaint(&report, tie_share), None, "{text}");
    }
}

#[test]
fn the_order_of_threads_changes_no_hash() {
    let Some(gpu) = loose_gpu() else { return };
    let in_both_orders = |settings: &Settings| {
        [settings.clone(), settings.clone().memory_budget(1000)]
            .map(|settings| world_on(gpu, settings).unwrap())
    };
    let [permuted, usual] =
        in_both_orders(&earth().substeps(1)).map(|world| run_edited_pile(world, false).0);
    assert_eq!(permuted, usual);
    for text in planted_faults::table::SCENES {
        let scene = parse(text);
        let [permuted, usual] = in_both_orders(scene.settings()).map(|world| {
            let mut playback = scene.start_in(world).unwrap();
            (0..20).for_each(|_| playback.step().unwrap());
            (playback.world().hash(), playback.world().take_events().unwrap().len())
        });
        assert_eq!(permuted, usual, "{text}");
    }
}
