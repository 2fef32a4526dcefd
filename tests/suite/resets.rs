//! A world that is reset goes on as it did the first time, and the others do not notice.

use crate::batches::mixed_scenes;
use crate::support::*;

#[test]
fn a_reset_world_repeats_its_first_run_and_the_others_go_on() {
    let scene = Scene::batch(mixed_scenes()).unwrap();
    let odd = Vec::from_iter((0..scene.world_count()).map(|world| world % 2 == 1));
    for mut batch in playbacks(&scene) {
        let early = hashes_after(&mut batch, 35);
        let late = hashes_after(&mut batch, 35);
        batch.reset(&vec![true; odd.len()]).unwrap();
        assert_eq!(hashes_after(&mut batch, 35), early);
        batch.reset(&odd).unwrap();
        let expected =
            (0..odd.len()).map(|world| if odd[world] { early[world] } else { late[world] });
        assert_eq!(hashes_after(&mut batch, 35), Vec::from_iter(expected));
    }
}

/// In its first second a joint breaks, a body is lost, one falls asleep, and actions change the rest.
const EVENTFUL: &str = r#"
world.bounds = { min = [-99, -99, -99], max = [99, 99, 99] }
body = [
    { kind = "static", position = [0, -0.5, 0], collider = { shape = "box", size = [9, 1, 9] } },
    { name = "sleeper", position = [3, 0.5, 0], collider = { shape = "box" } },
    { name = "bob", position = [0, 3, 0], mass = 9, collider = { shape = "sphere" } },
    { name = "shell", position = [50, 0, 0], velocity = [90, 0, 0] },
    { name = "gate", kind = "kinematic", position = [-3, 2, 0], collider = { shape = "box" } },
]
joint = [{ name = "hook", kind = "ball", body = "bob", anchor = [1, 0, 0], break_force = 120 }]
action = [{ at = 0.3, body = "gate", set = { kind = "dynamic", mass = 5 } }]
"#;

#[test]
fn a_reset_mends_joints_finds_lost_bodies_and_undoes_actions() {
    for mut playback in playbacks(&parse(EVENTFUL)) {
        playback.mark_start().unwrap();
        let [shell, sleeper, gate] =
            ["shell", "sleeper", "gate"].map(|name| playback.body(name).unwrap());
        let hook = playback.joint("hook").unwrap();
        let has_happened = |world: &mut World| {
            let is_broken = world.joint_states(&[hook]).unwrap()[0].broken;
            let is_dynamic = world.kind(gate).unwrap() == BodyKind::Dynamic;
            [world.lost().unwrap() == [shell], world.get(sleeper).asleep, is_broken, is_dynamic]
        };
        let first = hashes_after(&mut playback, 70);
        assert_eq!(has_happened(playback.world()), [true; 4]);
        playback.reset(&[true]).unwrap();
        assert_eq!(has_happened(playback.world()), [false; 4]);
        assert_eq!(hashes_after(&mut playback, 70), first);
    }
}

#[test]
fn a_reset_keeps_new_masses_and_drops_queued_forces() {
    for mut world in worlds(space()) {
        let body = world.put(cube(Vec3::Y).velocity(Vec3::X));
        world.mark_start().unwrap();
        world.run(0.5);
        world
            .body(body)
            .unwrap()
            .set_mass(4.0)
            .unwrap()
            .add_force(Vec3::Z, ForceMode::Force)
            .unwrap();
        world.reset(&[true]).unwrap();
        world.body(body).unwrap().add_force(2.0 * Vec3::Y, ForceMode::Impulse).unwrap();
        world.run(1.0);
        near3(world.get(body).position, [1.0, 1.5, 0.0], 1e-4);
    }
}

#[test]
fn a_reset_that_cannot_be_done_is_refused_and_changes_nothing() {
    let scene =
        parse("body = [{ name = 'stone' }, {}]\naction = [{ body = 'stone', remove = true }]");
    let mut playback = scene.start(Backend::Cpu).unwrap();
    let refusal =
        |playback: &mut Playback, mask: &[bool]| playback.reset(mask).unwrap_err().to_string();
    assert!(refusal(&mut playback, &[true]).contains("mark_start"));
    playback.mark_start().unwrap();
    let before = hashes_after(&mut playback, 5);
    assert!(refusal(&mut playback, &[true, false]).contains("has 2 values"));
    assert!(refusal(&mut playback, &[true]).contains("`stone`"));
    assert_eq!(hashes(playback.world()), before);
}

#[test]
fn a_reset_undoes_only_what_the_actions_changed() {
    let scene = parse(
        r#"water = { height = -9 }
        body = [{ name = "cart", wheels = [{ driven = true }] }, { name = "fan", position = [5, 0, 0] }]
        joint = [{ name = "shaft", kind = "hinge", body = "fan" }]
        action = [
            { until = 0.1, water = { height = -8 } },
            { at = 0.1, until = 9, water = { height = -7 } },
            { body = "cart", drive = { motor_torque = 9 }, set = { angular_drag = 3 } },
            { joint = "shaft", motor = { velocity = 90, force = 9 } },
        ]"#,
    );
    let mut playback = scene.start(Backend::Cpu).unwrap();
    let (cart, shaft) = (playback.body("cart").unwrap(), playback.joint("shaft").unwrap());
    let world = playback.world();
    world.body(cart).unwrap().set_drag(2.0).unwrap();
    world.set_settings(world.settings().clone().gravity([0.0, -1.62, 0.0])).unwrap();
    world
        .set_joint(shaft, world.joint(shaft).unwrap().clone().breaks_at(1e6, f32::INFINITY))
        .unwrap();
    let described = |world: &World| {
        let body = world.body_description(cart).unwrap().clone();
        (body, world.joint(shaft).unwrap().clone(), world.settings().clone())
    };
    let before = described(world);
    playback.mark_start().unwrap();
    let first = hashes_after(&mut playback, 20);
    let after = described(playback.world());
    assert!(before.0 != after.0 && before.1 != after.1 && before.2 != after.2);
    playback.reset(&[true]).unwrap();
    assert_eq!(described(playback.world()), before);
    assert_eq!(hashes_after(&mut playback, 20), first);
}

#[test]
fn a_broken_joint_cannot_become_part_of_the_start() {
    for mut world in worlds(earth()) {
        let bob = world.put(ball(Vec3::ZERO));
        let cord = world.add_joint(bob, None, Joint::ball().breaks_at(1.0, f32::INFINITY)).unwrap();
        world.run(0.2);
        assert!(world.mark_start().unwrap_err().to_string().contains("broken joint"));
        world.remove_joint(cord).unwrap();
        world.mark_start().unwrap();
    }
}
