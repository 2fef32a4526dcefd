//! Each island gets the solver iterations that it needs, whatever else is in the world.

use flotsam::internals::compare;

use crate::support::*;

fn max_sweeps(world: &mut World) -> u32 {
    world.summary().unwrap().max_sweeps
}

/// A tonne on a kilogram, which needs many iterations. Returns the tonne.
fn put_crush(world: &mut World, x: f32) -> BodyHandle {
    world.put(cube([x, 0.5, 0.0]));
    world.put(cube([x, 1.5, 0.0]).mass(1000.0))
}

#[test]
fn effort_rises_with_the_load_and_falls_after_it() {
    for mut world in worlds(earth()) {
        world.put(ground());
        world.add_bodies((0..10).map(|k| cube([5.0, 0.5 + k as f32, 0.0]))).unwrap();
        world.run(1.0);
        assert_eq!(max_sweeps(&mut world), 4);
        let tonne = put_crush(&mut world, 0.0);
        world.run(0.7);
        assert!(max_sweeps(&mut world) >= 32);
        near(world.get(tonne).position.y, 1.5, 0.003);
        world.remove(tonne).unwrap();
        world.run(3.0);
        assert_eq!(max_sweeps(&mut world), 4);
        // The host has stopped dispatching the extra iterations, too.
        let before = engine_of(&mut world).counters().dispatches;
        world.run(DT);
        assert!(engine_of(&mut world).counters().dispatches - before <= 112);
    }
}

#[test]
fn substeps_or_sweeps_that_are_given_are_kept() {
    for key in ["substeps", "sweeps"] {
        let settings = parse(&format!("world = {{ {key} = 4, sleep = false }}")).settings().clone();
        assert_eq!(settings, earth().sweeps(4));
        for mut world in worlds(settings) {
            world.put(ground());
            let tonne = put_crush(&mut world, 0.0);
            world.run(0.5);
            assert_eq!(max_sweeps(&mut world), 4);
            assert!(world.get(tonne).position.y < 1.45);
        }
    }
    assert!(parse("world = { quality = 'high' }").settings().is_adaptive());
}

#[test]
fn an_islands_result_does_not_depend_on_other_islands() {
    for (mut alone, mut beside) in worlds(earth()).zip(worlds(earth())) {
        let towers = [&mut alone, &mut beside].map(|world| {
            world.put(ground());
            let tall = (0..25).map(|k| cube([9.0, 0.5 + k as f32, 0.0]));
            world.add_bodies(tall.chain([cube([19.0, 0.6, 0.0])])).unwrap()
        });
        put_crush(&mut beside, 0.0);
        alone.run(0.5);
        beside.run(0.5);
        assert!((5..max_sweeps(&mut beside)).contains(&max_sweeps(&mut alone)));
        assert_eq!(alone.states(&towers[0]).unwrap(), beside.states(&towers[1]).unwrap());
    }
}

/// A step that needs more iterations pauses, with up to four steps and their edits behind it.
#[test]
fn pausing_for_more_iterations_changes_no_bit_and_no_event() {
    let Some(gpu) = gpu() else { return };
    let run = |waits: bool, capacity: u32| {
        let mut world = world_on(gpu, earth().events(true).initial_contacts(capacity)).unwrap();
        world.put(ground());
        world.add_bodies(toy_planks(12)).unwrap();
        for step in 0..24 {
            if step % 8 == 3 {
                put_crush(&mut world, step as f32);
            }
            world.step().unwrap();
            if waits {
                world.wait().unwrap();
            }
        }
        let events = world.take_events().unwrap();
        (
            world.hash(),
            Vec::from_iter(events.iter().map(|event| (event.step, event.kind, event.contact))),
        )
    };
    assert_eq!(run(true, 999), run(false, 1));
}

#[test]
fn the_tiled_and_the_serial_kernels_list_the_same_hard_islands() {
    let hashes = both_styles().iter().map(|context| {
        let mut world = world_on(context, earth()).unwrap();
        world.put(ground());
        world.add_bodies(toy_planks(12)).unwrap();
        world.put(cube([5.0, 0.5, 0.0]));
        world.run(4.0 * DT);
        assert!(max_sweeps(&mut world) > 4);
        world.hash()
    });
    let hashes = Vec::from_iter(hashes);
    assert_eq!(hashes.first(), hashes.last());
}

#[test]
fn a_snapshot_keeps_each_islands_effort() {
    for (mut world, mut restored) in worlds(earth()).zip(worlds(earth())) {
        world.put(ground());
        let tonne = put_crush(&mut world, 0.0);
        world.run(0.3);
        // From now on, only its memory keeps the island's effort up.
        world.remove(tonne).unwrap();
        world.step().unwrap();
        restored.restore(&world.snapshot().unwrap()).unwrap();
        for world in [&mut world, &mut restored] {
            world.run(0.2);
            assert!(max_sweeps(world) > 4);
        }
        assert_eq!(world.hash(), restored.hash());
    }
}

#[test]
fn a_heavy_ball_swings_on_a_light_chain() {
    for mut world in worlds(earth()) {
        let ball = *wrecking_ball(&mut world, 6, 300.0).last().unwrap();
        let mut highest = f32::MIN;
        for _ in 0..90 {
            world.step().unwrap();
            let position = world.get(ball).position;
            assert!(position.length() < 1.15 * 1.02);
            highest = if position.x < 0.0 { highest.max(position.y) } else { highest };
        }
        // It was let go level with the hook, and so comes up to that level again.
        near(highest, 0.0, 0.08);
        assert_eq!(world.warnings().unwrap(), []);
    }
}

#[test]
fn a_slack_chain_stops_a_falling_load() {
    for mut world in worlds(earth()) {
        let ball = *wrecking_ball(&mut world, 8, 500.0).last().unwrap();
        world.body(ball).unwrap().set_velocity([-3.0, 1.0, 0.0]).unwrap();
        for _ in 0..75 {
            world.step().unwrap();
            let BodyState { position, velocity, .. } = world.get(ball);
            // Per kilogram, it began with 5 J.
            assert!(
                position.length() < 1.45 * 1.1
                    && 0.5 * velocity.length_squared() + G * position.y < 5.5
            );
        }
    }
}

#[test]
fn compare_checks_hard_contacts_joints_wheels_and_bounces() {
    let Some(gpu) = gpu() else { return };
    let scene = parse(
        r#"
        body = [
            { kind = "static", position = [0, -0.5, 0], collider = { shape = "box", size = [40, 1, 40] } },
            { name = "pallet", position = [0, 0.1, 0], mass = 20, collider = { shape = "box", size = [4, 0.2, 4] } },
            { name = "car", position = [0, 0.9, 0], mass = 300, wheels = [{}] },
            { name = "load", position = [1.2, 0.7, 1.2], mass = 900, collider = { shape = "box" } },
            { name = "rag", position = [1.2, 0.7, 2], collider = { shape = "sphere", radius = 0.1 } },
            { position = [9, 0.5, 0], collider = { shape = "sphere", material = "rubber" } },
            { position = [7.9, 0.5, 0], velocity = [3, 0, 0], collider = { shape = "sphere", material = "rubber" } },
        ]
        joint = [{ kind = "ball", body = "rag", connected_body = "load", anchor = [0, 0, -0.3] }]
        "#,
    );
    let report = compare::run(&scene, gpu, 5, || ()).unwrap();
    assert!(report.passed(), "{:?}", report.difference);
    for name in ["solve_contacts", "solve_joints", "solve_wheels", "solve_restitution"] {
        let pass = report.passes.iter().find(|pass| pass.name == name).unwrap();
        assert!(pass.statistics.calls > 5 * 16, "{name} ran no extra iteration");
    }
}

/// The bridge is soft until the load lands, and then stiffens while it is stretched.
#[test]
fn a_bridge_that_stiffens_does_not_throw_its_load() {
    for mut world in worlds(earth()) {
        let mut last = None;
        for k in 0..12 {
            let plank = world.put(block([0.28, 0.04, 1.0], [0.3 * k as f32, 0.0, 0.0], 4.0));
            let hinge = Joint::hinge().anchor([-0.15, 0.0, 0.0]).axis(Vec3::Z);
            world.add_joint(plank, last.replace(plank), hinge).unwrap();
        }
        let hinge = Joint::hinge().anchor([0.15, 0.0, 0.0]).axis(Vec3::Z);
        world.add_joint(last.unwrap(), None, hinge).unwrap();
        let load = world.put(block([0.5; 3], [1.65, 0.29, 0.0], 80.0));
        for _ in 0..45 {
            world.step().unwrap();
            assert!(world.get(load).position.y < 0.3);
        }
    }
}

#[test]
fn a_weight_that_slams_a_seesaw_on_the_floor_gains_no_energy() {
    for mut world in worlds(earth()) {
        world.put(ground());
        let weights =
            [(200.0, 0.8), (500.0, 0.4), (1000.0, 0.8), (1000.0, 1.2)].map(|(mass, x)| {
                let z = mass / 100.0 + 5.0 * x;
                let plank = world.put(block([4.0, 0.05, 0.3], [0.0, 0.5, z], 10.0));
                world.add_joint(plank, None, Joint::hinge().axis(Vec3::Z)).unwrap();
                world.put(block([0.4; 3], [x, 0.9, z], mass).velocity([0.0, -4.5, 0.0]))
            });
        for _ in 0..20 {
            world.step().unwrap();
            for state in world.states(&weights).unwrap() {
                let height = state.position.y + state.velocity.length_squared() / (2.0 * G);
                assert!(height < 0.9 + 4.5 * 4.5 / (2.0 * G));
            }
        }
    }
}
