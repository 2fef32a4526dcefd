//! The character controller.

use crate::meshes::{every_shape, floor_mesh};
use crate::support::*;

fn hero(at: impl Into<Vec3>) -> Body {
    Body::character(Character::new(0.5, 2.0)).at(at)
}

const START: Vec3 = vec3(0.0, 1.02, 0.0);

fn block(at: impl Into<Vec3>, size: impl Into<Vec3>) -> Body {
    Body::fixed().at(at).collider(Collider::cuboid(size))
}

fn walk(world: &mut World, hero: BodyHandle, velocity: impl Into<Vec3>, seconds: f32) -> Vec3 {
    let (steps, velocity) = (world.settings().steps_in(seconds.into()), velocity.into());
    for _ in 0..steps {
        world.body(hero).unwrap().move_by(velocity * (seconds / steps as f32)).unwrap();
        world.step().unwrap();
    }
    world.get(hero).position
}

/// Where it ends on each backend, at 10 and at 240 steps a second.
fn ends(things: &[Body], velocity: [f32; 3], seconds: f32) -> Vec<Vec3> {
    let worlds = [10.0, 240.0]
        .into_iter()
        .flat_map(|rate| worlds(earth().timestep(1.0 / rate).substeps(1).sweeps(1)));
    let end = |mut world: World| {
        world.add_bodies(things.iter().cloned().chain([ground()])).unwrap();
        let hero = world.put(hero(START));
        walk(&mut world, hero, velocity, seconds)
    };
    worlds.map(end).collect()
}

#[test]
fn only_the_inward_part_is_taken_out() {
    let turn = Quat::from_rotation_y(0.5);
    let wall = block(turn * vec3(1.02, 2.0, 0.0), [1.0, 4.0, 90.0]).rotation(turn);
    for end in ends(&[wall], [9.0, -1.0, 0.0], 1.0) {
        near3(end, START + vec3(9.0, 0.0, 0.0).reject_from(turn * Vec3::X), 5e-3);
    }
    let pillar = Body::fixed().at([3.0, 1.0, -0.5]).collider(Collider::capsule(1.0, 8.0));
    let around = ends(&[pillar], [3.0, -1.0, 0.0], 2.0);
    around.iter().for_each(|&end| near3(end, around[0], 0.1));
}

#[test]
fn it_stops_dead_in_a_corner() {
    let (sin, cos) = 0.3_f32.sin_cos();
    let wall = |side: f32| {
        block([4.0 + 0.5 * sin, 2.0, side * 0.5 * cos], [30.0, 4.0, 1.0])
            .rotation(Quat::from_rotation_y(side * 0.3))
    };
    for end in ends(&[wall(1.0), wall(-1.0)], [6.0, -1.0, 0.5], 1.0) {
        near3(end, START.with_x(4.0 - 0.52 / sin), 2e-3);
    }
}

#[test]
fn it_climbs_steps_and_slopes_up_to_its_limits() {
    for (height, end) in
        [(0.29, [6.0, 1.31, 0.0]), (0.32, [2.0 - (0.52_f32 * 0.52 - 0.04).sqrt(), 1.02, 0.0])]
    {
        for own in
            ends(&[block([12.0, 0.5 * height, 0.0], [20.0, height, 9.0])], [3.0, -9.0, 0.0], 2.0)
        {
            near3(own, end, 0.02);
        }
    }
    for (degrees, climbs) in [(40.0_f32, true), (50.0, false)] {
        let turn = Quat::from_rotation_z(degrees.to_radians());
        let ramp =
            block(2.0 * Vec3::X + turn * vec3(10.0, -0.5, 0.0), [20.0, 1.0, 9.0]).rotation(turn);
        for end in ends(&[ramp], [4.0, -0.5, 0.0], 1.5) {
            assert!(if climbs { end.y > 2.5 } else { end.y < 1.03 }, "{end}");
        }
    }
}

#[test]
fn it_stands_on_every_shape_and_knows_what_it_hit() {
    for shape in
        every_shape().into_iter().chain([Collider::mesh(&floor_mesh(9, 3.0)).at([0.0, 0.5, 0.0])])
    {
        for mut world in worlds(earth().events(true)) {
            let floor = world.put(Body::fixed().at([0.0, -0.5, 0.0]).collider(shape.clone()));
            world.put(block([0.0, 4.0, 0.0], Vec3::ONE));
            let hero = world.put(hero([0.0, 0.8, 0.0]));
            world.step().unwrap();
            near3(world.get(hero).position, START, 2e-3);
            near(walk(&mut world, hero, [0.0, 20.0, 0.0], 0.1).y, 2.48, 1e-3);
            let state = world.character_states(&[hero]).unwrap()[0];
            assert!(state.above && !state.grounded && !state.sides);
            near3(walk(&mut world, hero, [0.0, -20.0, 0.0], 0.1), START, 2e-3);
            let state = world.character_states(&[hero]).unwrap()[0];
            assert!(state.below && state.grounded);
            near3(state.denied, [0.0, -20.0 * DT, 0.0], 1e-3);
            let hit = world.take_events().unwrap().pop().unwrap();
            assert_eq!(
                (hit.kind, hit.body, hit.other),
                (EventKind::ControllerHit, hero, Some(floor))
            );
            near3(hit.contact.unwrap().points()[0], Vec3::ZERO, 2e-3);
        }
    }
}

#[test]
fn it_rides_a_platform_with_its_child_and_sets_off_a_trigger() {
    for mut world in worlds(earth()) {
        let platform = Body::kinematic()
            .at([0.0, -0.5, 0.0])
            .velocity([0.0, 1.0, 0.0])
            .angular_velocity([0.0, 1.0, 0.0]);
        world.put(platform.collider(Collider::cuboid([9.0, 1.0, 9.0])));
        world.put(
            Body::fixed()
                .at([1.0, 3.0, -2.0])
                .collider(Collider::sphere(0.5).trigger(true))
                .events(true),
        );
        let hero = world.put(hero(START.with_x(2.0)));
        let hat = world
            .add_child(hero, Body::kinematic().at(Vec3::Y).collider(Collider::sphere(0.2)))
            .unwrap();
        let end = walk(&mut world, hero, [0.0, -1.0, 0.0], 1.0);
        near3(end, Quat::from_rotation_y(1.0) * vec3(2.0, 2.02, 0.0), 5e-3);
        near3(world.get(hat).position, end + Vec3::Y, 1e-3);
        assert_eq!(world.take_events().unwrap()[0].kind, EventKind::TriggerEnter);
    }
}

#[test]
fn it_blocks_another_and_pushes_only_when_asked() {
    for (force, pushes) in [(0.0, false), (30.0, false), (300.0, true)] {
        for mut world in worlds(earth()) {
            world.put(ground());
            let block = world.put(solid(Collider::cuboid([1.5; 3]), [2.0, 0.75, 0.0]).mass(10.0));
            let pusher =
                world.put(Body::character(Character::new(0.5, 2.0).push_force(force)).at(START));
            let [left, right] = [-2.03, 2.0].map(|x| world.put(hero([x, 1.02, 9.0])));
            for _ in 0..90 {
                for (hero, speed) in [(pusher, 2.0), (left, 6.0), (right, -6.0)] {
                    world.body(hero).unwrap().move_by(vec3(speed, -1.0, 0.0) * DT).unwrap();
                }
                world.step().unwrap();
                assert!(world.get(right).position.x - world.get(left).position.x > 1.0);
            }
            near(
                world.get(block).position.x,
                if pushes { 4.2 } else { 2.0 },
                if pushes { 0.2 } else { 1e-3 },
            );
        }
    }
}

#[test]
fn gravity_does_not_slide_it_on_a_slope() {
    let turn = Quat::from_rotation_z(0.3);
    let hill = block(turn * vec3(0.0, 9.5, 0.0), [90.0, 1.0, 90.0]).rotation(turn);
    for (wish, way) in [
        ([0.0, 1.0], [0.0, 1.0]),
        ([4.0, 0.0], [4.0 * 0.3_f32.cos().powi(2), 0.0]),
        ([-1.0, 0.5], [-1.0, 0.5]),
    ] {
        for mut world in worlds(earth()) {
            world.put(hill.clone());
            let hero = world.put(hero([0.0, 11.6, 0.0]));
            let start = walk(&mut world, hero, [0.0, -9.0, 0.0], 0.1);
            let end = walk(&mut world, hero, [wish[0], -9.0, wish[1]], 0.5);
            near3(end - start, 0.5 * vec3(way[0], way[0] * 0.3_f32.tan(), way[1]), 0.01);
        }
    }
}

#[test]
fn two_in_one_place_part_and_a_push_wakes_a_sleeper() {
    for mut world in worlds(Settings::default()) {
        world.put(ground());
        let twins = [0, 1].map(|_| world.put(hero(START.with_z(9.0))));
        let block = world.put(solid(Collider::cuboid([1.5; 3]), [1.27, 0.75, 0.0]));
        let pusher =
            world.put(Body::character(Character::new(0.5, 2.0).push_force(90.0)).at(START));
        world.run(0.7);
        let [a, b] = twins.map(|own| world.get(own).position.x);
        assert!(
            world.get(block).asleep && (a + b).abs() < 1e-3 && (1.0..1.2).contains(&(b - a)),
            "{a} {b}"
        );
        assert!(walk(&mut world, pusher, [1.0, -1.0, 0.0], 0.5).x > 0.3);
    }
}

#[test]
fn a_ride_slides_along_a_wall_and_keeps_up_with_a_railing() {
    for mut world in worlds(earth().timestep(0.1)) {
        let deck = Body::kinematic().at([0.0, -0.5, 0.0]).velocity([0.1, 0.0, 2.0]);
        let deck = world.put(deck.collider(Collider::cuboid([9.0, 1.0, 9.0])));
        world.add_child(deck, block([0.0, 1.5, 0.6], [3.0, 1.0, 0.1])).unwrap();
        world.put(block([1.03, 2.1, 0.0], [1.0, 4.0, 90.0]));
        let hero = world.put(hero(START));
        near3(walk(&mut world, hero, [0.0, -1.0, 0.0], 1.0), [0.01, 1.02, 2.0], 0.01);
    }
}
