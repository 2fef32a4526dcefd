//! Tests the kinematic character controller: collide and slide, step and slope limits, moving
//! platforms, and pushing.

use crate::meshes::{every_shape, floor_mesh};
use crate::support::*;

/// A character with a capsule of radius 0.5 m and height 2 m.
fn character(at: impl Into<Vec3>) -> Body {
    Body::character(Character::new(0.5, 2.0)).at(at)
}

/// The centre of a character that stands at the origin: half its height plus the 0.02 m skin width.
const START: Vec3 = vec3(0.0, 1.02, 0.0);

fn static_box(at: impl Into<Vec3>, size: impl Into<Vec3>) -> Body {
    Body::fixed().at(at).collider(Collider::cuboid(size))
}

/// Moves a character at `velocity` for `seconds`, and returns its final position.
fn walk(world: &mut World, character: BodyHandle, velocity: impl Into<Vec3>, seconds: f32) -> Vec3 {
    let (steps, velocity) = (world.settings().steps_in(seconds.into()), velocity.into());
    for _ in 0..steps {
        world.body(character).unwrap().move_by(velocity * (seconds / steps as f32)).unwrap();
        world.step().unwrap();
    }
    world.get(character).position
}

/// Walks a character from `START` among `obstacles` on flat ground. Returns its final position on
/// each backend at 10 Hz and at 240 Hz, because the result must not depend on the timestep.
fn end_positions(obstacles: &[Body], velocity: [f32; 3], seconds: f32) -> Vec<Vec3> {
    let worlds = [10.0, 240.0]
        .into_iter()
        .flat_map(|rate| worlds(earth().timestep(1.0 / rate).substeps(1).sweeps(1)));
    let end_position = |mut world: World| {
        world.add_bodies(obstacles.iter().cloned().chain([ground()])).unwrap();
        let character = world.put(character(START));
        walk(&mut world, character, velocity, seconds)
    };
    worlds.map(end_position).collect()
}

#[test]
fn a_character_slides_along_walls_and_around_pillars() {
    let rotation = Quat::from_rotation_y(0.5);
    let wall = static_box(rotation * vec3(1.02, 2.0, 0.0), [1.0, 4.0, 90.0]).rotation(rotation);
    // The wall removes only the component of the motion along its normal.
    for end in end_positions(&[wall], [9.0, -1.0, 0.0], 1.0) {
        near3(end, START + vec3(9.0, 0.0, 0.0).reject_from(rotation * Vec3::X), 5e-3);
    }
    let pillar = Body::fixed().at([3.0, 1.0, -0.5]).collider(Collider::capsule(1.0, 8.0));
    let around = end_positions(&[pillar], [3.0, -1.0, 0.0], 2.0);
    around.iter().for_each(|&end| near3(end, around[0], 0.1));
}

#[test]
fn a_character_stops_in_an_acute_corner() {
    let (sin, cos) = 0.3_f32.sin_cos();
    let wall = |side: f32| {
        static_box([4.0 + 0.5 * sin, 2.0, side * 0.5 * cos], [30.0, 4.0, 1.0])
            .rotation(Quat::from_rotation_y(side * 0.3))
    };
    // It stops (radius + skin width) / sin(half angle) short of the apex at x = 4.
    for end in end_positions(&[wall(1.0), wall(-1.0)], [6.0, -1.0, 0.5], 1.0) {
        near3(end, START.with_x(4.0 - 0.52 / sin), 2e-3);
    }
}

#[test]
fn a_character_climbs_only_up_to_its_step_offset_and_slope_limit() {
    // The step offset is 0.3 m. A higher step's edge, at x = 2 and 0.2 m below the centre of the
    // capsule's lower sphere, stops the character √(0.52² − 0.2²) short of it.
    for (height, expected) in
        [(0.29, [6.0, 1.31, 0.0]), (0.32, [2.0 - (0.52_f32 * 0.52 - 0.04).sqrt(), 1.02, 0.0])]
    {
        for end in end_positions(
            &[static_box([12.0, 0.5 * height, 0.0], [20.0, height, 9.0])],
            [3.0, -9.0, 0.0],
            2.0,
        ) {
            near3(end, expected, 0.02);
        }
    }
    // The slope limit is 45°.
    for (degrees, climbs) in [(40.0_f32, true), (50.0, false)] {
        let rotation = Quat::from_rotation_z(degrees.to_radians());
        let ramp = static_box(2.0 * Vec3::X + rotation * vec3(10.0, -0.5, 0.0), [20.0, 1.0, 9.0])
            .rotation(rotation);
        for end in end_positions(&[ramp], [4.0, -0.5, 0.0], 1.5) {
            assert!(if climbs { end.y > 2.5 } else { end.y < 1.03 }, "{end}");
        }
    }
}

#[test]
fn a_character_stands_on_every_shape_and_reports_its_hits() {
    for shape in
        every_shape().into_iter().chain([Collider::mesh(&floor_mesh(9, 3.0)).at([0.0, 0.5, 0.0])])
    {
        for mut world in worlds(earth().events(true)) {
            let floor = world.put(Body::fixed().at([0.0, -0.5, 0.0]).collider(shape.clone()));
            world.put(static_box([0.0, 4.0, 0.0], Vec3::ONE));
            let character = world.put(character([0.0, 0.8, 0.0]));
            world.step().unwrap();
            near3(world.get(character).position, START, 2e-3);
            near(walk(&mut world, character, [0.0, 20.0, 0.0], 0.1).y, 2.48, 1e-3);
            let state = world.character_states(&[character]).unwrap()[0];
            assert!(state.above && !state.grounded && !state.sides);
            near3(walk(&mut world, character, [0.0, -20.0, 0.0], 0.1), START, 2e-3);
            let state = world.character_states(&[character]).unwrap()[0];
            assert!(state.below && state.grounded);
            near3(state.denied, [0.0, -20.0 * DT, 0.0], 1e-3);
            let hit = world.take_events().unwrap().pop().unwrap();
            assert_eq!(
                (hit.kind, hit.body, hit.other),
                (EventKind::ControllerHit, character, Some(floor))
            );
            near3(hit.contact.unwrap().points()[0], Vec3::ZERO, 2e-3);
        }
    }
}

#[test]
fn a_character_rides_a_platform_carries_its_child_and_enters_a_trigger() {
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
        let character = world.put(character(START.with_x(2.0)));
        let hat = world
            .add_child(character, Body::kinematic().at(Vec3::Y).collider(Collider::sphere(0.2)))
            .unwrap();
        let end = walk(&mut world, character, [0.0, -1.0, 0.0], 1.0);
        near3(end, Quat::from_rotation_y(1.0) * vec3(2.0, 2.02, 0.0), 5e-3);
        near3(world.get(hat).position, end + Vec3::Y, 1e-3);
        assert_eq!(world.take_events().unwrap()[0].kind, EventKind::TriggerEnter);
    }
}

#[test]
fn characters_block_each_other_and_push_only_with_enough_force() {
    // Sliding the 10 kg box takes μ m g = 0.6 × 10 × 9.81 ≈ 59 N.
    for (force, pushes) in [(0.0, false), (30.0, false), (300.0, true)] {
        for mut world in worlds(earth()) {
            world.put(ground());
            let block = world.put(solid(Collider::cuboid([1.5; 3]), [2.0, 0.75, 0.0]).mass(10.0));
            let pusher =
                world.put(Body::character(Character::new(0.5, 2.0).push_force(force)).at(START));
            let [left, right] = [-2.03, 2.0].map(|x| world.put(character([x, 1.02, 9.0])));
            for _ in 0..90 {
                for (character, speed) in [(pusher, 2.0), (left, 6.0), (right, -6.0)] {
                    world.body(character).unwrap().move_by(vec3(speed, -1.0, 0.0) * DT).unwrap();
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
fn a_character_does_not_slide_down_a_walkable_slope() {
    let rotation = Quat::from_rotation_z(0.3);
    let hill = static_box(rotation * vec3(0.0, 9.5, 0.0), [90.0, 1.0, 90.0]).rotation(rotation);
    // Each case is a desired and an expected velocity in X and Z. Uphill motion is projected onto
    // the slope, which scales its X by cos²θ. Level and downhill motion keep their speed.
    for (desired, expected) in [
        ([0.0, 1.0], [0.0, 1.0]),
        ([4.0, 0.0], [4.0 * 0.3_f32.cos().powi(2), 0.0]),
        ([-1.0, 0.5], [-1.0, 0.5]),
    ] {
        for mut world in worlds(earth()) {
            world.put(hill.clone());
            let character = world.put(character([0.0, 11.6, 0.0]));
            let start = walk(&mut world, character, [0.0, -9.0, 0.0], 0.1);
            let end = walk(&mut world, character, [desired[0], -9.0, desired[1]], 0.5);
            near3(
                end - start,
                0.5 * vec3(expected[0], expected[0] * 0.3_f32.tan(), expected[1]),
                0.01,
            );
        }
    }
}

#[test]
fn coincident_characters_separate_and_a_push_wakes_a_sleeping_body() {
    for mut world in worlds(Settings::default()) {
        world.put(ground());
        let twins = [0, 1].map(|_| world.put(character(START.with_z(9.0))));
        let block = world.put(solid(Collider::cuboid([1.5; 3]), [1.27, 0.75, 0.0]));
        let pusher =
            world.put(Body::character(Character::new(0.5, 2.0).push_force(90.0)).at(START));
        world.run(0.7);
        let [a, b] = twins.map(|twin| world.get(twin).position.x);
        assert!(
            world.get(block).asleep && (a + b).abs() < 1e-3 && (1.0..1.2).contains(&(b - a)),
            "{a} {b}"
        );
        assert!(walk(&mut world, pusher, [1.0, -1.0, 0.0], 0.5).x > 0.3);
    }
}

#[test]
fn a_character_on_a_platform_slides_along_a_wall_and_is_not_blocked_by_its_railing() {
    for mut world in worlds(earth().timestep(0.1)) {
        let deck = Body::kinematic().at([0.0, -0.5, 0.0]).velocity([0.1, 0.0, 2.0]);
        let deck = world.put(deck.collider(Collider::cuboid([9.0, 1.0, 9.0])));
        world.add_child(deck, static_box([0.0, 1.5, 0.6], [3.0, 1.0, 0.1])).unwrap();
        world.put(static_box([1.03, 2.1, 0.0], [1.0, 4.0, 90.0]));
        let character = world.put(character(START));
        near3(walk(&mut world, character, [0.0, -1.0, 0.0], 1.0), [0.01, 1.02, 2.0], 0.01);
    }
}

#[test]
fn a_fallen_body_stands_up_with_its_children_when_it_becomes_a_character() {
    let (heading, tilt) = (Quat::from_rotation_y(0.7), Quat::from_rotation_x(1.5));
    for mut world in worlds(space()) {
        for is_added_lying in [true, false] {
            let rotation = if is_added_lying { tilt } else { Quat::IDENTITY };
            let body = world.put(Body::dynamic().rotation(rotation));
            let hat = world.add_child(body, Body::kinematic().at(Vec3::Y)).unwrap();
            world.body(body).unwrap().set_rotation(heading * tilt).unwrap();
            world.body(body).unwrap().set_character(Character::new(0.3, 1.8)).unwrap();
            near3(world.get(body).rotation * Vec3::Z, heading * Vec3::Z, 1e-5);
            near3(world.get(body).rotation * Vec3::Y, Vec3::Y, 1e-5);
            near3(world.get(hat).position, Vec3::Y, 1e-5);
            world.remove(body).unwrap();
        }
    }
}
