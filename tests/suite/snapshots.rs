//! Tests saving and restoring: a restored run continues bit for bit, damaged snapshots are refused,
//! and the first format still opens.

use crate::scene_generator::{Generator, seeds};
use crate::support::*;

/// Formats the world's readable state and events, now and after each of `steps` further steps.
fn observe(playback: &mut Playback, steps: u64) -> Vec<String> {
    let mut step = |k: u64| {
        if k > 0 {
            playback.step().unwrap();
        }
        let [hero, car] = [playback.body("hero"), playback.body("car")];
        let world = playback.world();
        let bodies = Vec::from_iter(world.bodies());
        let (summary, lost) = (world.summary().unwrap(), world.lost());
        let states = (world.states(&bodies), world.wetness(&bodies), world.water_height(Vec3::X));
        let hero = hero.map(|hero| world.character_states(&[hero]));
        let car = car.map(|car| world.wheel_states(&[car]));
        format!("{:?}", (world.take_events(), summary.contacts, lost, states, hero, car))
    };
    (0..=steps).map(&mut step).collect()
}

/// Saves at `save_step` and restores into a fresh playback. Asserts that the two runs then read the
/// same for `more_steps`.
fn assert_resumes_exactly(scene: &Scene, save_step: u64, more_steps: u64) {
    for (mut original, mut resumed) in playbacks(scene).zip(playbacks(scene)) {
        (0..save_step).for_each(|_| original.step().unwrap());
        let bytes = original.snapshot().unwrap().as_bytes().to_vec();
        resumed.restore(&Snapshot::from_bytes(bytes).unwrap()).unwrap();
        let observations =
            observe(&mut original, more_steps).into_iter().zip(observe(&mut resumed, more_steps));
        assert_eq!(
            observations.into_iter().position(|(a, b)| a != b),
            None,
            "saved at step {save_step}"
        );
    }
}

#[test]
fn a_resumed_run_equals_an_uninterrupted_run() {
    for seed in seeds(6) {
        println!("seed {seed}");
        let mut generator = Generator(seed);
        assert_resumes_exactly(
            &parse(&generator.scene()),
            [0, 9, 25, 40, 55, 70][seed as usize % 6],
            25,
        );
    }
    let stretched = "body = [{ name = 'p', kind = 'static' }, { parent = 'p', rotation = [0, 0, 90], collider = { shape = 'box', center = [1, 0, 0] }, angular_velocity = [1, 2, 3] }]
        action = [{ at = 0.05, body = 'p', set = { scale = [1, 3, 1] } }]";
    assert_resumes_exactly(&parse(stretched), 1, 5);
    assert_resumes_exactly(&built_in("ragdolls", 60), 50, 20);
    assert_resumes_exactly(&built_in("stacks", 20), 60, 3);
}

#[test]
fn a_world_rolls_back_with_its_handles_and_its_queued_edits() {
    for mut world in worlds(Settings::default()) {
        let [_, below, above] =
            [ground(), cube([0.0, 0.5, 0.0]), cube([0.0, 1.5, 0.0]).events(true)]
                .map(|body| world.put(body));
        let hero = world.put(Body::character(Character::new(0.5, 2.0)).at([5.0, 1.1, 0.0]));
        world.run(1.0);
        assert!(world.get(above).asleep);
        world.remove(below).unwrap();
        world.body(hero).unwrap().move_by(Vec3::X).unwrap();
        let snapshot = world.snapshot().unwrap();
        let continue_run = |world: &mut World| {
            world.run(0.3);
            (world.put(ball([9.0; 3])), world.hash(), world.take_events().unwrap())
        };
        let first = continue_run(&mut world);
        world.restore(&snapshot).unwrap();
        assert!(!world.contains(below));
        assert_eq!(continue_run(&mut world), first);
        near(world.get(above).velocity.y, -0.3 * G, 1e-3);
        near(world.get(hero).position.x, 6.0, 1e-4);
    }
}

#[test]
fn a_snapshot_opens_on_the_other_backend() {
    let scene = parse(&Generator(1).scene());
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
    let with_bit_flipped = |at: usize| [&bytes[..at], &[bytes[at] ^ 2], &bytes[at + 1..]].concat();
    for (bytes, reason) in [
        (Vec::new(), "cut short"),
        (bytes[..90].to_vec(), "cut short"),
        (with_bit_flipped(90), "checksum"),
        (with_bit_flipped(8), "version 3"),
        (with_bit_flipped(0), "no Flotsam"),
    ] {
        let message = Snapshot::from_bytes(bytes).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
    assert!((0..bytes.len()).all(|at| Snapshot::from_bytes(with_bit_flipped(at)).is_err()
        && Snapshot::from_bytes(&bytes[..at]).is_err()));
    let message = scene("[[body]]\nmass = 3").restore(&snapshot).unwrap_err().to_string();
    assert!(message.contains("another scene") && message.contains("`body`"), "{message}");
    scene("world.seconds = 1\r\nbody = [{ mass = 2.0 }] # alike").restore(&snapshot).unwrap();
    let world_only = playback.world().snapshot().unwrap();
    assert!(playback.restore(&world_only).unwrap_err().to_string().contains("no scene"));
}

/// The scene and snapshot in `tests/version1` stand for files that users have. Never regenerate
/// them.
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
            let [actual, expected] = [&mut resumed, &mut fresh].map(|playback| {
                let body = playback.body(name).unwrap();
                playback.world().get(body)
            });
            near3(actual.position, expected.position, 0.02);
            assert_eq!(actual.asleep, expected.asleep, "{name}");
        }
        let events = resumed.world().take_events().unwrap();
        assert!(events.iter().any(|event| event.kind == EventKind::CollisionStay));
        assert!(
            !events.iter().any(|event| event.step == 46 && event.kind == EventKind::CollisionEnter)
        );
    }
}
