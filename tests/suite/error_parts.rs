//! The parts that a program can read from an error, on errors that the library really returns.

use std::path::Path;

use crate::support::*;

fn parts(error: &Error) -> (Option<&Path>, Option<usize>, Option<&str>) {
    (error.path(), error.line(), error.key())
}

#[test]
fn a_stale_handle_is_told_from_the_others() {
    let mut world = World::new(space(), Backend::Cpu).unwrap();
    let [kept, removed] = [0.0, 3.0].map(|x| world.put(cube([x, 0.0, 0.0])));
    let joint = world.add_joint(removed, Some(kept), Joint::ball()).unwrap();
    world.remove(removed).unwrap();
    let error = world.states(&[kept, removed]).unwrap_err();
    assert_eq!(error.handle(), Some(&*removed.to_string()));
    let error = world.joint(joint).unwrap_err();
    assert_eq!(error.handle(), Some(&*joint.to_string()));
    assert_eq!(parts(&error), (None, None, None));
}

#[test]
fn an_invalid_value_gives_its_subject_item_key_and_problem() {
    let mut world = World::new(space(), Backend::Cpu).unwrap();
    let error = world.add(cube(Vec3::ZERO).collider(Collider::sphere(-1.0))).unwrap_err();
    let Error::Invalid(invalid) = &error else { panic!("{error}") };
    assert_eq!((invalid.subject(), invalid.item()), (Some("the new body"), Some(("collider", 1))));
    assert!(invalid.problem().starts_with("is -1.0, but"));
    assert_eq!((error.key(), error.problem()), (Some("radius"), invalid.problem()));
}

#[test]
fn a_file_error_gives_its_path_however_odd() {
    let folder = tempfile::tempdir().unwrap();
    let snapshot = World::new(space(), Backend::Cpu).unwrap().snapshot().unwrap();
    let odd = ["a: b/c: d.OBJ", "x:3: y.stl", "two\nlines: é.snap"];
    for name in ["no/plain.obj", "no/extension"].iter().chain(odd.iter().filter(|_| cfg!(unix))) {
        let path = folder.path().join("missing").join(name);
        let unread = [TriangleMesh::open(&path).unwrap_err(), Snapshot::open(&path).unwrap_err()];
        for error in unread {
            assert_eq!((error.path(), error.problem()), (Some(&*path), "there is no such file"));
        }
        assert_eq!(parts(&snapshot.save(&path).unwrap_err()), (Some(&*path), None, None));
    }
    let error = Snapshot::from_bytes(*b"something else").unwrap_err();
    assert_eq!((error.path(), error.problem()), (None, "it is no Flotsam snapshot"));
}

#[test]
fn a_scene_error_gives_its_file_line_and_key() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(if cfg!(unix) { "take:2: a.toml" } else { "a.toml" });
    let open = |text: &str, options: SceneOptions| {
        std::fs::write(&path, format!("version = 1\n{text}")).unwrap();
        Scene::open(&path, &options)
    };
    let fault = |text| open(text, SceneOptions::default()).map(drop).unwrap_err();

    let error = fault("[[body]]\nmass = -1 # see b.toml:9: why");
    assert_eq!(parts(&error), (Some(&*path), Some(3), Some("body[0].mass")));
    assert!(error.problem().starts_with("is -1.0, but") && !error.problem().contains('\n'));
    let error = fault("[materials.'wet steel']\nbounciness = 7");
    assert_eq!(error.key(), Some("materials.wet steel.bounciness"));
    assert_eq!(parts(&fault("\n\n[[body")), (Some(&*path), Some(4), None));

    let error = open("", SceneOptions::default().set("world.substeps=0")).map(drop).unwrap_err();
    assert_eq!(parts(&error), (Some(&*path), None, Some("world.substeps")));

    let missing = folder.path().join("missing.toml");
    let error = Scene::open(&missing, &SceneOptions::default()).map(drop).unwrap_err();
    assert_eq!(parts(&error), (Some(&*missing), None, None));
}

#[test]
fn a_failed_action_gives_its_key_and_its_cause() {
    let scene = parse(
        "version = 1
        [[body]]
        name = 'car'
        wheels = [{}]
        [[action]]
        at = 0
        body = 'car'
        drive = { motor_torque = 1 }",
    );
    let mut playback = scene.start(Backend::Cpu).unwrap();
    let car = playback.body("car").unwrap();
    playback.world().body(car).unwrap().set_wheels([]).unwrap();
    let error = playback.step().unwrap_err();
    assert_eq!(parts(&error), (Some(Path::new("scene")), Some(8), Some("action[0].drive")));
    assert!(error.problem().ends_with(&format!("{car}: `drive` needs a body with wheels")));
}
