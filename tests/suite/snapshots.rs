//! Saving and restoring.

use crate::dice::{Dice, seeds};
use crate::support::*;

/// Everything that can be read, after each of some more steps.
fn story(playback: &mut Playback, steps: u64) -> Vec<String> {
    let mut step = |k: u64| {
        if k > 0 {
            playback.step().unwrap();
        }
        let travellers = [playback.body("hero"), playback.body("car")];
        let world = playback.world();
        let bodies = Vec::from_iter(world.bodies());
        let (summary, lost) = (world.summary().unwrap(), world.lost());
        let states = (world.states(&bodies), world.wetness(&bodies), world.water_height(Vec3::X));
        let hero = travellers[0].map(|hero| world.character_states(&[hero]));
        let car = travellers[1].map(|car| world.wheel_states(&[car]));
        format!("{:?}", (world.take_events(), summary.contacts, lost, states, hero, car))
    };
    (0..=steps).map(&mut step).collect()
}

fn resumes_exactly(scene: &Scene, cut: u64, more: u64) {
    for (mut whole, mut resumed) in playbacks(scene).zip(playbacks(scene)) {
        (0..cut).for_each(|_| whole.step().unwrap());
        let bytes = whole.snapshot().unwrap().as_bytes().to_vec();
        resumed.restore(&Snapshot::from_bytes(bytes).unwrap()).unwrap();
        let stories = story(&mut whole, more).into_iter().zip(story(&mut resumed, more));
        assert_eq!(stories.into_iter().position(|(a, b)| a != b), None, "saved at step {cut}");
    }
}

#[test]
fn a_resumed_run_equals_the_unbroken_one() {
    for seed in seeds(6) {
        println!("seed {seed}");
        let mut dice = Dice(seed);
        resumes_exactly(&parse(&dice.scene()), [0, 9, 25, 40, 55, 70][seed as usize % 6], 25);
    }
    let stretched = "body = [{ name = 'p', kind = 'static' }, { parent = 'p', rotation = [0, 0, 90], collider = { shape = 'box', center = [1, 0, 0] }, angular_velocity = [1, 2, 3] }]
        action = [{ at = 0.05, body = 'p', set = { scale = [1, 3, 1] } }]";
    resumes_exactly(&parse(stretched), 1, 5);
    resumes_exactly(&built_in("ragdolls", 60), 50, 20);
    resumes_exactly(&built_in("stacks", 20), 60, 3);
}

#[test]
fn a_world_rolls_back_with_its_handles_and_its_queued_edits() {
    for mut world in worlds(Settings::default()) {
        let [_, below, above] =
            [ground(), cube([0.0, 0.5, 0.0]), cube([0.0, 1.5, 0.0]).events(true)]
                .map(|own| world.put(own));
        let hero = world.put(Body::character(Character::new(0.5, 2.0)).at([5.0, 1.1, 0.0]));
        world.run(1.0);
        assert!(world.get(above).asleep);
        world.remove(below).unwrap();
        world.body(hero).unwrap().move_by(Vec3::X).unwrap();
        let snapshot = world.snapshot().unwrap();
        let go_on = |world: &mut World| {
            world.run(0.3);
            (world.put(ball([9.0; 3])), world.hash(), world.take_events().unwrap())
        };
        let first = go_on(&mut world);
        world.restore(&snapshot).unwrap();
        assert!(!world.contains(below));
        assert_eq!(go_on(&mut world), first);
        near(world.get(above).velocity.y, -0.3 * G, 1e-3);
        near(world.get(hero).position.x, 6.0, 1e-4);
    }
}

#[test]
fn a_snapshot_opens_on_the_other_backend() {
    let scene = parse(&Dice(1).scene());
    for mut saver in playbacks(&scene) {
        (0..30).for_each(|_| saver.step().unwrap());
        let (snapshot, bodies) =
            (saver.snapshot().unwrap(), Vec::from_iter(saver.world().bodies()));
        saver.step().unwrap();
        for mut other in playbacks(&scene) {
            other.restore(&snapshot).unwrap();
            assert_eq!(other.snapshot().unwrap().as_bytes(), snapshot.as_bytes());
            other.step().unwrap();
            bodies.iter().for_each(|&body| {
                near3(other.world().get(body).position, saver.world().get(body).position, 1e-3)
            });
        }
    }
}

#[test]
fn a_bad_snapshot_is_refused_with_the_reason() {
    let scene = |text: &str| parse(text).start(Backend::Cpu).unwrap();
    let mut playback = scene("[[body]]\nmass = 2");
    let snapshot = playback.snapshot().unwrap();
    let bytes = snapshot.as_bytes();
    let changed = |at: usize| [&bytes[..at], &[bytes[at] ^ 2], &bytes[at + 1..]].concat();
    for (bytes, reason) in [
        (Vec::new(), "cut short"),
        (bytes[..90].to_vec(), "cut short"),
        (changed(90), "checksum"),
        (changed(8), "version 3"),
        (changed(0), "no Flotsam"),
    ] {
        let message = Snapshot::from_bytes(bytes).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
    assert!((0..bytes.len()).all(|at| Snapshot::from_bytes(changed(at)).is_err()
        && Snapshot::from_bytes(&bytes[..at]).is_err()));
    let message = scene("[[body]]\nmass = 3").restore(&snapshot).unwrap_err().to_string();
    assert!(message.contains("another scene") && message.contains("`body`"), "{message}");
    scene("world.seconds = 1\r\nbody = [{ mass = 2.0 }] # alike").restore(&snapshot).unwrap();
    let bare = playback.world().snapshot().unwrap();
    assert!(playback.restore(&bare).unwrap_err().to_string().contains("no scene"));
}

/// The two files stay as they are for good.
#[test]
fn version_1_still_opens() {
    let scene = parse(include_str!("../version1/scene.toml"));
    let snapshot = Snapshot::from_bytes(include_bytes!("../version1/step45.snap")).unwrap();
    for (mut fresh, mut resumed) in playbacks(&scene).zip(playbacks(&scene)) {
        resumed.restore(&snapshot).unwrap();
        assert_eq!(resumed.world().steps(), 45);
        assert_eq!(resumed.world().summary().unwrap().state_hash, 0x98c5_1cdb_199e_a10b);
        (0..15).for_each(|_| resumed.step().unwrap());
        (0..60).for_each(|_| fresh.step().unwrap());
        for name in ["crate[1]", "rock", "raft", "door", "hero", "car", "hand", "puck"] {
            let [now, wanted] = [&mut resumed, &mut fresh].map(|own| {
                let body = own.body(name).unwrap();
                own.world().get(body)
            });
            near3(now.position, wanted.position, 0.02);
            assert_eq!(now.asleep, wanted.asleep, "{name}");
        }
        let events = resumed.world().take_events().unwrap();
        assert!(events.iter().any(|event| event.kind == EventKind::CollisionStay));
        assert!(
            !events.iter().any(|event| event.step == 46 && event.kind == EventKind::CollisionEnter)
        );
    }
}
