//! The snapshots that release 0.1.0 wrote. `tests/version1/README.md` says what they hold.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use flotsam::glam::{Quat, Vec3};
use flotsam::{
    Backend, BodyHandle, JointHandle, Playback, Scene, SceneOptions, Settings, Snapshot, World,
};
use serde::Deserialize;

/// `edits` was saved from a world that has no scene.
const NAMES: [&str; 4] = ["bodies", "joints", "events", "edits"];

/// A corrected solver may end this far from the release, in metres and radians. Over the same
/// steps, lost gravity moves a body by 14 cm or more, and so does a lost speed of 1 m/s.
const POSITION_TOLERANCE: f32 = 0.03;
const ANGLE_TOLERANCE: f32 = 0.1;
const MORE_STEPS: u32 = 10;

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/version1").join(name)
}

/// What the release read from its world when it saved it, and `MORE_STEPS` later.
#[derive(Deserialize)]
struct Expected {
    steps: u64,
    bodies: Vec<ExpectedBody>,
    lost: Vec<BodyHandle>,
    /// Each joint, and whether it is broken.
    joints: Vec<(JointHandle, bool)>,
    /// The step, kind and body of each untaken event, and the impulse of its contact.
    events: Vec<(u64, String, BodyHandle, Option<f32>)>,
}

#[derive(Deserialize)]
struct ExpectedBody {
    handle: BodyHandle,
    /// Its position, rotation, velocity and angular velocity, and whether it is asleep.
    saved: (Vec3, Quat, Vec3, Vec3, bool),
    later: (Vec3, Quat),
}

fn expected(name: &str) -> Expected {
    serde_json::from_slice(&std::fs::read(file(&format!("{name}.json"))).unwrap()).unwrap()
}

enum Restored {
    Playback(Box<Playback>),
    World(Box<World>),
}

impl Restored {
    fn open(name: &str) -> Self {
        let snapshot = Snapshot::open(file(&format!("{name}.snap"))).unwrap();
        let scene = file(&format!("{name}.toml"));
        if scene.exists() {
            let scene = Scene::open(scene, &SceneOptions::default()).unwrap();
            let mut playback = scene.start(Backend::Cpu).unwrap();
            playback.restore(&snapshot).unwrap();
            Self::Playback(playback.into())
        } else {
            // A restored world keeps its starting capacity, so this one has the saved world's.
            let settings = Settings::default().initial_contacts(64);
            let mut world = World::new(settings, Backend::Cpu).unwrap();
            world.restore(&snapshot).unwrap();
            Self::World(world.into())
        }
    }

    fn world(&mut self) -> &mut World {
        match self {
            Self::Playback(playback) => playback.world(),
            Self::World(world) => world,
        }
    }

    fn step(&mut self) {
        match self {
            Self::Playback(playback) => playback.step().unwrap(),
            Self::World(world) => world.step().unwrap(),
        }
    }

    fn snapshot(&mut self) -> Snapshot {
        match self {
            Self::Playback(playback) => playback.snapshot().unwrap(),
            Self::World(world) => world.snapshot().unwrap(),
        }
    }
}

#[test]
fn each_has_the_stored_states() {
    for name in NAMES {
        let (mut restored, expected) = (Restored::open(name), expected(name));
        let world = restored.world();
        assert_eq!(world.steps(), expected.steps, "{name}");
        assert!(world.bodies().eq(expected.bodies.iter().map(|body| body.handle)), "{name}");
        for ExpectedBody { handle, saved, .. } in expected.bodies {
            let now = world.state(handle).unwrap();
            let now = (now.position, now.rotation, now.velocity, now.angular_velocity, now.asleep);
            assert_eq!(now, saved, "{name}, {handle}");
        }
        assert_eq!(world.lost().unwrap(), expected.lost, "{name}");
        for (joint, is_broken) in expected.joints {
            let state = world.joint_states(&[joint]).unwrap()[0];
            assert_eq!(state.broken, is_broken, "{name}, {joint}");
        }
        let events = world.take_events().unwrap().into_iter().map(|event| {
            let impulse = event.contact.map(|contact| contact.impulse);
            (event.step, format!("{:?}", event.kind), event.body, impulse)
        });
        assert_eq!(Vec::from_iter(events), expected.events, "{name}");
    }
}

#[test]
fn each_goes_on_to_the_released_outcome() {
    for name in NAMES {
        let mut restored = Restored::open(name);
        (0..MORE_STEPS).for_each(|_| restored.step());
        for ExpectedBody { handle, later: (position, rotation), .. } in expected(name).bodies {
            let state = restored.world().state(handle).unwrap();
            let distance = state.position.distance(position);
            let angle = state.rotation.angle_between(rotation);
            assert!(
                distance <= POSITION_TOLERANCE && angle <= ANGLE_TOLERANCE,
                "{name}, {handle} ends {distance} m and {angle} rad from where it did"
            );
        }
    }
}

/// Any MessagePack value. JSON's would not do, as it has no infinity.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(untagged)]
enum Stored {
    Nil,
    Flag(bool),
    Integer(u64),
    Float(f64),
    Text(String),
    List(Vec<Stored>),
    Map(BTreeMap<String, Stored>),
}

/// The bookmark, the catalogue and the contents.
fn values_in(snapshot: &Snapshot) -> [Stored; 3] {
    const HEADER_BYTES: usize = 20;
    let mut rest = &snapshot.as_bytes()[HEADER_BYTES..];
    [(); 3].map(|()| rmp_serde::from_read(&mut rest).unwrap())
}

/// Lists what `new` lacks of `old`. A map may gain keys, and a list may gain items at its end,
/// which is how a struct that is stored by position gains a field.
fn find_losses(path: &str, old: &Stored, new: Option<&Stored>, losses: &mut Vec<String>) {
    match (old, new) {
        (_, None) => losses.push(format!("{path} is gone")),
        (Stored::Map(old), Some(Stored::Map(new))) => {
            for (key, item) in old {
                find_losses(&format!("{path}.{key}"), item, new.get(key), losses);
            }
        }
        (Stored::List(old), Some(Stored::List(new))) => {
            for (index, item) in old.iter().enumerate() {
                find_losses(&format!("{path}[{index}]"), item, new.get(index), losses);
            }
        }
        (_, Some(new)) if new != old => losses.push(format!("{path} was {old:?}, and is {new:?}")),
        _ => {}
    }
}

/// Serde skips a field that it does not know, so a renamed field with a default would open
/// without an error and lose its value.
#[test]
fn saving_again_keeps_every_stored_name_and_value() {
    for name in NAMES {
        let old = values_in(&Snapshot::open(file(&format!("{name}.snap"))).unwrap());
        let new = values_in(&Restored::open(name).snapshot());
        let mut losses = Vec::new();
        for (index, part) in ["bookmark", "catalogue", "contents"].into_iter().enumerate() {
            find_losses(part, &old[index], Some(&new[index]), &mut losses);
        }
        assert!(losses.is_empty(), "{name}:\n{}", losses.join("\n"));
    }
}

#[cfg(feature = "cli")]
mod built_in {
    use super::file;
    use crate::support::{command, entries, json};

    const SCENES: &str = include_str!("../version1/built_in/scenes.txt");

    /// A snapshot resumes only in a scene with the same fingerprint, so this fails if any value
    /// of a built-in scene changes that the simulation depends on.
    #[test]
    fn every_scene_resumes_by_its_name() {
        for entry in entries(SCENES) {
            let arguments = entry.split(" | ").next().unwrap();
            let name = arguments.split(' ').next().unwrap();
            let mut run = command(&format!("run {arguments} --backend cpu --steps 1 --resume"));
            let report = json(run.arg(file(&format!("built_in/{name}.snap"))));
            assert_eq!(report["steps"], 3, "{name}");
        }
    }

    /// Where `--set` made a scene small enough to store, its snapshot says nothing about the value
    /// that was replaced. Setting the released value must then leave the fingerprint as it is.
    #[test]
    fn the_values_that_were_overridden_are_unchanged() {
        let folder = tempfile::tempdir().unwrap();
        for (small, released) in entries(SCENES).filter_map(|entry| entry.split_once(" | ")) {
            let plain = small.split(" --set").next().unwrap();
            let run = |options: &str| {
                let line = format!("run {plain} --backend cpu --steps 0 {options}");
                json(command(&line).current_dir(&folder))["state_hash"].clone()
            };
            assert_eq!(
                run("--save s.snap"),
                run(&format!("{released} --resume s.snap")),
                "{plain}"
            );
        }
    }
}
