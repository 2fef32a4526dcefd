//! Checks when islands fall asleep, and that a disturbance wakes a whole island within one step.

use crate::support::*;

/// Builds two towers on separate copies of `base`, and runs until both sleep. Returns the first
/// tower's base, and each tower's cubes from the bottom up.
fn sleeping_towers(world: &mut World, base: Body) -> (BodyHandle, [Vec<BodyHandle>; 2]) {
    let base = |x: f32| base.clone().at([x, -0.5, 0.0]).collider(Collider::cuboid([3.0, 1.0, 3.0]));
    let bases = world.add_bodies([base(0.0), base(10.0)]).unwrap();
    let cubes = [0.0, 10.0]
        .map(|x| world.add_bodies((0..4).map(|k| cube([x, 0.5 + k as f32, 0.0]))).unwrap());
    world.run(1.0);
    assert!(world.states(&cubes.concat()).unwrap().iter().all(|state| state.asleep));
    (bases[0], cubes)
}

/// Calls `disturb` with the first tower's base and top cube, and asserts that one step wakes all of
/// that tower and none of the other.
fn assert_wakes_only_first_tower(base: Body, disturb: impl Fn(&mut World, BodyHandle, BodyHandle)) {
    for mut world in worlds(Settings::default()) {
        let (base, [first, second]) = sleeping_towers(&mut world, base.clone());
        disturb(&mut world, base, first[3]);
        world.step().unwrap();
        let remaining: Vec<_> = first.into_iter().filter(|&body| world.contains(body)).collect();
        assert!(world.states(&remaining).unwrap().iter().all(|state| !state.asleep));
        assert!(world.states(&second).unwrap().iter().all(|state| state.asleep));
    }
}

#[test]
fn an_edit_wakes_the_island() {
    assert_wakes_only_first_tower(Body::fixed(), |world, _, top| {
        _ = world.body(top).unwrap().add_force(Vec3::X, ForceMode::Force).unwrap()
    });
    assert_wakes_only_first_tower(Body::fixed(), |world, _, top| {
        _ = world.body(top).unwrap().set_mass(2.0).unwrap()
    });
    assert_wakes_only_first_tower(Body::fixed(), |world, _, top| world.remove(top).unwrap());
}

#[test]
fn a_change_of_support_wakes_the_island() {
    assert_wakes_only_first_tower(Body::fixed(), |world, base, _| world.remove(base).unwrap());
    assert_wakes_only_first_tower(Body::fixed(), |world, base, _| {
        _ = world.body(base).unwrap().set_position([0.0, -50.0, 0.0]).unwrap()
    });
    assert_wakes_only_first_tower(Body::kinematic(), |world, base, _| {
        _ = world.body(base).unwrap().set_velocity([0.0, -0.001, 0.0]).unwrap()
    });
}

#[test]
fn a_collision_wakes_a_body_without_losing_momentum() {
    for striker in [Body::dynamic(), Body::kinematic()] {
        for mut world in worlds(Settings::default().gravity(Vec3::ZERO)) {
            let sleeper = world.put(ball([0.0; 3]));
            world.put(
                striker
                    .clone()
                    .at([-3.0, 0.0, 0.0])
                    .velocity([2.0, 0.0, 0.0])
                    .collider(Collider::sphere(0.5)),
            );
            world.run(0.9);
            assert!(world.get(sleeper).asleep);
            world.run(0.2);
            // An equal mass shares its 2 m/s. A kinematic body keeps its speed.
            near(
                world.get(sleeper).velocity.x,
                if striker == Body::dynamic() { 1.0 } else { 2.0 },
                0.01,
            );
        }
    }
}

#[test]
fn a_woken_tower_stays_at_rest() {
    for mut world in worlds(Settings::default()) {
        let (_, [cubes, _]) = sleeping_towers(&mut world, Body::fixed());
        let (before, contacts) = (world.get(cubes[3]), world.summary().unwrap().contacts);
        assert_eq!((before.velocity, contacts), (Vec3::ZERO, 8));
        world.set_settings(earth()).unwrap();
        world.run(0.7);
        assert_eq!(world.summary().unwrap().awake, 8);
        near3(world.get(cubes[3]).position, before.position, 1e-4);
    }
}

#[test]
fn sleep_thresholds_apply_and_one_forced_body_keeps_its_island_awake() {
    for mut world in worlds(Settings::default().sleep_thresholds(0.5, 0.2)) {
        let drifting = |x: f32| ball([x, 9.0, 0.0]).use_gravity(false);
        let slow =
            world.put(drifting(0.0).velocity([0.0, 0.4, 0.0]).angular_velocity([0.1, 0.0, 0.0]));
        world.put(drifting(5.0).velocity([0.0, 0.6, 0.0]));
        world.put(drifting(10.0).angular_velocity([0.3, 0.0, 0.0]));
        world.put(ground());
        world.add_bodies((0..50).map(|k| cube([k as f32, 0.5, 0.0]))).unwrap();
        world.put(
            cube([25.0, 1.5, 0.0]).constant_force(ConstantForce::default().force([0.01, 0.0, 0.0])),
        );
        world.run(1.0);
        assert!(world.get(slow).asleep);
        // The two fast balls, the row of 50 cubes, and the cube that is pushed on top of it.
        assert_eq!(world.summary().unwrap().awake, 53);
    }
}

#[test]
fn weak_gravity_keeps_a_falling_body_awake() {
    for mut world in worlds(Settings::default().gravity([0.0, -0.001, 0.0])) {
        let body = world.put(ball([0.0; 3]));
        world.run(1.0);
        near(world.get(body).velocity.y, -0.001, 1e-6);
    }
}

#[test]
fn a_sleeping_world_dispatches_nothing() {
    let Some(gpu) = gpu() else { return };
    let mut world = world_on(gpu, Settings::default()).unwrap();
    sleeping_towers(&mut world, Body::fixed());
    let before = engine_of(&mut world).counters().dispatches;
    world.run(1.0);
    assert_eq!(engine_of(&mut world).counters().dispatches, before);
}

#[test]
fn a_support_that_is_edited_in_every_step_keeps_its_load_awake() {
    for mut world in worlds(Settings::default()) {
        let base = world.put(Body::kinematic().collider(Collider::cuboid([3.0, 1.0, 3.0])));
        world.put(cube(Vec3::Y).events(true));
        for _ in 0..45 {
            world.body(base).unwrap().move_to(Vec3::ZERO, Quat::IDENTITY).unwrap();
            world.step().unwrap();
        }
        assert!(world.take_events().unwrap().iter().all(|event| event.other.is_some()));
    }
}

/// On a slope of 0.3°, the ball is slower than the sleep threshold for 1.6 s around its turn.
#[test]
fn a_ball_does_not_sleep_at_its_turning_point() {
    for mut world in worlds(slope(0.3).sleep(true)) {
        world.put(ground());
        let rolling =
            ball([0.0, 0.5, 0.0]).velocity([-0.05, 0.0, 0.0]).angular_velocity([0.0, 0.0, 0.1]);
        let ball = world.put(rolling);
        world.run(3.0);
        near(
            world.get(ball).velocity.x,
            3.0 * 5.0 / 7.0 * G * 0.3_f32.to_radians().sin() - 0.05,
            0.003,
        );
    }
}

#[test]
fn thin_things_do_not_fall_asleep_inside_each_other() {
    for mut world in worlds(Settings::default()) {
        world.put(ground());
        let top = world.add_bodies(toy_planks(12)).unwrap()[23];
        world.run(2.0);
        assert!(world.get(top).asleep);
        near(world.get(top).position.y, 11.5 * 0.0078, 0.001);
    }
}
