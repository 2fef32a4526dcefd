//! A program can read the file, the line and the key from a scene's errors.

use std::path::Path;

use crate::support::*;

#[track_caller]
fn assert_place(error: &Error, line: Option<usize>, key: &str) {
    assert!(matches!(error, Error::Scene(_)), "{error:?}");
    assert_eq!((error.line(), error.key()), (line, Some(key)), "{error}");
}

fn refusal(text: &str) -> Error {
    Scene::parse(text, &SceneOptions::default()).unwrap_err()
}

/// Steps a playback until an action fails.
fn failure(mut playback: Playback) -> Error {
    (0..10).find_map(|_| playback.step().err()).expect("no action failed")
}

#[test]
fn an_error_in_reading_has_its_line_and_key() {
    for (text, line, key) in [
        ("[[body]]\nmas = 1", 2, "body[0].mas"),
        (
            "[[body]]\n[[body]]\ncollider = { shape = 'sphere', radius = -1 }",
            3,
            "body[1].collider[0].radius",
        ),
        (
            "[[body]]\ncharacter = {}\ncollider = [\n{ shape = 'sphere', radius = -1 }]",
            4,
            "body[0].collider[0].radius",
        ),
        ("[water]\nwaves = [\n{ amplitude = -1, wavelength = 9 }]", 3, "water.waves[0].amplitude"),
        (
            "[[body]]\n[[action]]\nbody = 'body0'\n[action.set.character]\nradius = -1",
            5,
            "action[0].set.character.radius",
        ),
        ("[[body]]\nuser_data = -1", 2, "body[0].user_data"),
        ("[[body]]\nuser_data = 9223372036854775808", 2, "body[0].user_data"),
    ] {
        let error = refusal(text);
        assert_place(&error, Some(line), key);
        assert_eq!(error.path(), Some(Path::new("scene")));
    }
}

#[test]
fn an_error_in_an_override_has_a_key_and_no_line() {
    let error = Scene::open("tower", &SceneOptions::default().set("world.timestep=0")).unwrap_err();
    assert_place(&error, None, "world.timestep");
    assert_eq!(error.path(), Some(Path::new("tower")));
}

#[test]
fn an_action_that_fails_as_it_runs_has_its_file_line_and_key() {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("failing_action.toml");
    let text = "[[body]]
        name = 'lift'
        kind = 'kinematic'
        [[action]]
        body = 'lift'
        set = { kind = 'static' }
        [[action]]
        at = 0.05
        body = 'lift'
        move_to = { position = [0, 1, 0] }";
    std::fs::write(&file, text).unwrap();
    for playback in playbacks(&Scene::open(&file, &SceneOptions::default()).unwrap()) {
        let error = failure(playback);
        assert_place(&error, Some(10), "action[1].move_to");
        assert_eq!(error.path(), Some(&*file));
        assert!(error.problem().starts_with("on `lift`, before step 4: "), "{error}");
        assert!(error.problem().contains("needs a kinematic body"), "{error}");
    }
}

#[test]
fn a_set_that_fails_as_it_runs_points_at_the_key_within_it() {
    let scene = parse(
        "body = [{ name = 'a' }, { name = 'b', parent = 'a' }]
        [[action]]
        body = 'a'
        [action.set]
        drag = 1
        parent = 'b'",
    );
    assert_place(&failure(scene.start(Backend::Cpu).unwrap()), Some(6), "action[0].set.parent");

    // The program removes the parent, so the scene's handle for it is stale.
    let mut playback = scene.start(Backend::Cpu).unwrap();
    let b = playback.body("b").unwrap();
    playback.world().remove(b).unwrap();
    assert_place(&failure(playback), Some(6), "action[0].set.parent");
}

#[test]
fn only_a_likely_misspelling_gets_a_suggestion() {
    for (key, expected) in [
        ("mas", "Did you mean `mass`?"),
        ("positoin", "Did you mean `position`?"),
        ("linear_velocity", "Known: "),
        ("colour", "Did you mean `color`?"),
        ("texture", "Known: "),
        ("restitution", "Known: "),
    ] {
        let error = refusal(&format!("[[body]]\n{key} = 1"));
        assert!(error.problem().contains(expected), "{error}");
    }
}

#[test]
fn an_override_reaches_names_with_dots() {
    let text = "materials.'Steel.001'.bounciness = 0.1
        body = [{ name = 'crate' }, { name = 'crate.001', collider = { shape = 'box', material = 'Steel.001' } }]";
    let options = SceneOptions::default()
        .set("body.crate.mass=2")
        .set("body.crate.001.mass=3")
        .set("body.\"crate.001\".drag=4")
        .set("materials.Steel.001.bounciness=0.5");
    let expected = text
        .replace("0.1", "0.5")
        .replace("'crate' ", "'crate', mass = 2")
        .replace("'crate.001'", "'crate.001', mass = 3, drag = 4");
    assert!(Scene::parse(text, &options).unwrap().bodies().eq(parse(&expected).bodies()));
}

#[test]
fn a_mesh_or_an_old_gltf_is_called_what_it_is() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes, expected) in [
        ("rock.OBJ", &b"v 0 0 0"[..], "is a mesh, and not a scene"),
        ("rock.stl", &[0xff; 84], "is a mesh, and not a scene"),
        ("old.gltf", br#"{ "asset": { "version": "1.0" }, "nodes": {} }"#, "glTF 1.0"),
        ("old.glb", b"glTF\x01\0\0\0\x16\0\0\0\x02\0\0\0\0\0\0\0{}", "glTF 1.0"),
    ] {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        let error = Scene::open(&path, &SceneOptions::default()).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn an_override_reaches_names_with_quotes_in_them() {
    let text = r#"body = [{ name = "Bob's" }, { name = '6" pipe' }]"#;
    let options = SceneOptions::default().set("body.Bob's.mass=2").set("body.6\" pipe.mass=3");
    let expected = text.replace("s\" }", "s\", mass = 2 }").replace("' }", "', mass = 3 }");
    assert!(Scene::parse(text, &options).unwrap().bodies().eq(parse(&expected).bodies()));
}
