//! Tests the TOML scene reader: its keys, `--set` overrides, text encodings and error messages.

use crate::support::*;

fn bodies(scene: &Scene) -> Vec<(String, Body)> {
    scene.bodies().collect()
}

/// Returns the error message for a scene that must be refused.
fn scene_error(text: &str, options: SceneOptions) -> String {
    match Scene::parse(text, &options) {
        Err(Error::Scene(message)) => message,
        other => panic!("{text} gave {other:?}"),
    }
}

#[test]
fn scene_keys_match_the_builder_api() {
    let scene = parse(
        r#"
        world = { gravity = [0, -1, 0], timestep = 0.01, seconds = 2, quality = "HIGH", sweeps = 6, sleep = false }
        water = { height = 2, density = 1025, drag = 0.5 }
        materials.slick = { static_friction = 0.2, dynamic_friction = 0.1, friction_combine = "Min" }

        [[body]]
        kind = "Static"
        position = [1, 2, 3]
        rotation = [0, 0, 0, 1]
        attractor = { constant = 2, falloff = "constant", range = 50 }

        [[body]]
        name = "log"
        density = 700
        drag = inf
        freeze_position = ["x", "Z"]
        freeze_rotation = true
        collider = [{ shape = "CAPSULE", radius = 0.25, height = 3, material = "slick" }, { shape = "box", center = [0, 1, 0], material = "ice" }]
        "#,
    );
    let water = Water::at(2.0).density(1025.0).drag(0.5);
    assert_eq!(
        *scene.settings(),
        earth().gravity([0.0, -1.0, 0.0]).timestep(0.01).substeps(16).sweeps(6).water(water)
    );
    assert_eq!(scene.steps(), 200);
    let slick = Material::default().friction(0.2, 0.1).friction_combine(Combine::Min);
    let planet = Body::fixed()
        .at([1.0, 2.0, 3.0])
        .attractor(Attractor::new(2.0).falloff(Falloff::Constant).range(50.0));
    let log = Body::dynamic()
        .density(700.0)
        .drag(f32::INFINITY)
        .freeze_position(Axes::X | Axes::Z)
        .freeze_rotation(Axes::ALL)
        .collider(Collider::capsule(0.25, 3.0).material(slick))
        .collider(Collider::cuboid(Vec3::ONE).at(Vec3::Y).material(Material::ICE));
    assert_eq!(bodies(&scene), [("body0".into(), planet), ("log".into(), log)]);
}

#[test]
fn euler_angles_rotate_about_z_then_x_then_y() {
    let mut playback = parse("[[body]]\nrotation = [20, 30, 40]").start(Backend::Cpu).unwrap();
    let body = playback.body("body0").unwrap();
    let [x, y, z] = [20.0_f32, 30.0, 40.0].map(f32::to_radians);
    let expected = Quat::from_rotation_y(y) * Quat::from_rotation_x(x) * Quat::from_rotation_z(z);
    assert!(playback.world().get(body).rotation.abs_diff_eq(expected, 1e-6));
}

#[test]
fn repeat_indexes_x_fastest_and_jitter_depends_on_the_seed() {
    let text = "[[body]]\nname = 'b'\nposition = [1, 0, 0]\nrepeat = { grid = [2, 3, 4], spacing = [1, 10, 100], jitter = [0.1, 0, 0] }";
    let position = |seed: u32| {
        let options = SceneOptions::default().set(format!("world.seed={seed}"));
        let mut playback = Scene::parse(text, &options).unwrap().start(Backend::Cpu).unwrap();
        let body = playback.body("b[11]").unwrap();
        playback.world().get(body).position
    };
    // In a 2 × 3 × 4 grid, index 11 is the cell (1, 2, 1).
    near3(position(0), [2.0, 20.0, 100.0], 0.1);
    assert_eq!(position(5), position(5));
    assert_ne!(position(5), position(6));
}

#[test]
fn stress_scenes_scale_to_the_requested_body_count() {
    for name in ["stacks", "pyramid", "pile", "crates", "planet"] {
        near(
            Scene::open(name, &SceneOptions::default()).unwrap().bodies().count() as f32,
            10_000.0,
            250.0,
        );
        for count in [100, 1000, 1900, 33_333] {
            near(
                built_in(name, count).bodies().count() as f32,
                count as f32,
                0.15 * count as f32 + 5.0,
            );
        }
    }
}

#[test]
fn a_pile_of_any_size_stays_in_its_bin() {
    for count in [12, 700] {
        let mut playback = built_in("pile", count).start(Backend::Cpu).unwrap();
        let world = playback.world();
        world.run(3.0);
        // The first five bodies are the bin's floor and walls.
        let pile: Vec<_> = world.bodies().skip(5).collect();
        assert!(world.states(&pile).unwrap().iter().all(|state| state.position.y > 0.3));
        assert!(world.summary().unwrap().contacts as u64 >= count);
    }
}

#[test]
fn set_overrides_any_value_and_errors_quote_the_override() {
    let options = [
        "body.crate.mass=5",
        "body.crate.collider.size=[1, 2, 3]",
        "world.quality=high",
        "body.body1.kind=static",
    ];
    let text = "[[body]]\nname = 'crate'\ndensity = 3\ncollider = { shape = 'box' }\n[[body]]";
    let scene =
        Scene::parse(text, &options.into_iter().fold(SceneOptions::default(), SceneOptions::set))
            .unwrap();
    assert_eq!(*scene.settings(), Settings::default().quality(Quality::High));
    assert_eq!(
        bodies(&scene)[0].1,
        Body::dynamic().mass(5.0).collider(Collider::cuboid([1.0, 2.0, 3.0]))
    );
    assert_eq!(bodies(&scene)[1].1, Body::fixed());
    for (assignment, part) in [
        ("body.crat.mass=1", "`crate`?"),
        ("world.gravty=1", "`gravity`?"),
        ("body.crate.mass=-1", "mass"),
        ("world", "KEY=VALUE"),
    ] {
        let message = scene_error(text, SceneOptions::default().set(assignment));
        assert!(
            message.contains(part) && message.contains(&format!("--set {assignment}")),
            "{message}"
        );
    }
}

#[test]
fn a_scene_error_names_its_line_and_key() {
    let mistakes = [
        (
            "[world]\n\ngravty = [0, 0, 0]",
            ":3: world.gravty: unknown key `gravty`. Did you mean `gravity`?",
        ),
        ("[[body]]\n[[body]]\nmass = -1", ":3: body[1].mass: is -1.0"),
        ("[[body]]\nmass = 'heavy'", ":2: body[0].mass: invalid type"),
        ("[[body]]\nposition = [1, 2, 3, 4]", ":2: body[0].position: needs 3 numbers"),
        ("[[body]]\nposition = [nan, 0, 0]", ":2: body[0].position"),
        ("[[body]]\nmass = 1\ndensity = 2", ":3: body[0].density"),
        (
            "[[body]]\n[body.collider]\nshape = 'spere'",
            ":3: body[0].collider.shape: unknown word `spere`. Did you mean `sphere`?",
        ),
        ("[[body]]\n[body.collider]\nshape = 'box'\nradius = 1", ":4: body[0].collider[0].radius"),
        (
            "[[body]]\ncollider = [{ shape = 'box' },\n{ shape = 'sphere', radius = 0 }]",
            ":3: body[0].collider[1].radius",
        ),
        ("[[body]]\ncollider = { shape = 'box', material = 'ruber' }", "Did you mean `rubber`?"),
        ("[[body]]\nname = 'a'\n[[body]]\nname = 'a'", ":4: body[1].name"),
        (
            "[[body]]\nname = 'a[1]'\n[[body]]\nname = 'a'\nrepeat = { grid = [2, 1, 1], spacing = [1, 1, 1] }",
            ":2: body[0].name",
        ),
        (
            "[[body]]\nrepeat = { grid = [99999, 99999, 99999], spacing = [1, 1, 1] }",
            "the limit is",
        ),
        ("[materials.m]\nbounciness = 2", ":2: materials.m.bounciness"),
        (
            "[[body]]\nname = 'a'\nparent = 'b'\n[[body]]\nname = 'b'\nparent = 'a'",
            ":3: body[0].parent: leads into a cycle",
        ),
        (
            "[[body]]\nname = 'crate'\n[[action]]\nbody = 'crat'\nremove = true",
            ":4: action[0].body: unknown body `crat`. Did you mean `crate`?",
        ),
        ("[[body]]\n[[action]]\nbody = 'body0'\nset = { mass = 0 }", ":4: action[0].set.mass"),
        (
            "[[body]]\n[[action]]\nbody = 'body0'\nremove = true\nat = 2\nuntil = 1",
            ":6: action[0].until",
        ),
        ("[[action]]\nforce = [1, 0, 0]", ":1: action[0].body: is needed"),
        (
            "[[body]]\n[[action]]\nbody = 'body0'\nmove_to = {}",
            ":4: action[0].move_to: needs a kinematic",
        ),
        ("[[body]]\n[[action]]\nbody = 'body0'\nset.parent = 'body0'", ":4: action[0].set.parent"),
        ("version = 2\nnews = 1", ":1: version: is 2"),
        ("[world]\ntimestep = ", ":2:"),
    ];
    for (text, expected) in mistakes {
        let message = scene_error(text, SceneOptions::default());
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn line_endings_and_unicode_encodings_do_not_change_a_scene() {
    let text = "[[body]]\nname = 'Kiste ü'\nmass = 2\n";
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let with_bom = format!("\u{feff}{text}");
    let variants = [
        text.replace('\n', "\r\n").into(),
        with_bom.clone().into(),
        utf16(&with_bom, u16::to_le_bytes),
        utf16(&with_bom, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
    ];
    let file = tempfile::NamedTempFile::new().unwrap();
    for bytes in variants {
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(
            bodies(&Scene::open(&file, &SceneOptions::default()).unwrap()),
            bodies(&parse(text))
        );
    }
    std::fs::write(&file, b"[[body]]\nname = '\xfc'").unwrap();
    assert!(
        Scene::open(&file, &SceneOptions::default()).unwrap_err().to_string().contains("line 2")
    );
}

#[test]
fn the_manuals_scenes_are_valid() {
    let blocks =
        concat!(include_str!("../../docs/scenes.md"), include_str!("../../docs/motion.md"))
            .split("```toml")
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap());
    assert!(blocks.map(parse).map(|scene| scene.bodies().count()).sum::<usize>() > 0);
}

#[test]
fn listed_copies_take_their_values_in_place_of_the_bodys() {
    let body = "[[body]]\nname = 'keg'\nposition = [9, 9, 9]\nvelocity = [1, 0, 0]\n";
    let copies = "copies = { position = [[0, 1, 0], [3, 1, 0]], mass = [20, 35] }";
    let mut playback = parse(&format!("{body}{copies}")).start(Backend::Cpu).unwrap();
    let keg = playback.body("keg[1]").unwrap();
    let state = playback.world().state(keg).unwrap();
    assert_eq!((state.position, state.velocity), (Vec3::new(3.0, 1.0, 0.0), Vec3::X));
    assert_eq!(playback.world().mass_properties(keg).unwrap().mass, 35.0);

    for (copies, key, problem) in [
        ("{ mass = [1, -1] }", "body[0].copies.mass", "of copy 1"),
        ("{ scale = [1], mass = [1, 2] }", "body[0].copies.mass", "has 2 values"),
        ("{ position = [] }", "body[0].copies", "not empty"),
        ("{ mass = [1] }\ngrows = true", "body[0].copies", "as well as"),
    ] {
        let text = format!("{body}copies = {copies}");
        let error = Scene::parse(&text, &SceneOptions::default()).unwrap_err();
        assert_eq!(error.key(), Some(key));
        assert!(error.problem().contains(problem), "{error}");
    }
}

#[test]
fn each_row_of_a_tapered_repeat_is_one_chain() {
    let scene = parse(
        "body = [{ name = 'link', repeat = { grid = [4, 3, 2], spacing = [1, 1, 1], taper = true } }]
        joint = [{ kind = 'ball', body = 'link', connected_body = 'link' }]",
    );
    let world = scene.start(Backend::Cpu).unwrap().into_world();
    let position = |body| world.body_description(body).unwrap().get_position();
    let mut chains = 0;
    for (_, body, connected) in world.joints() {
        match connected {
            Some(previous) => assert_eq!(position(body) - position(previous), Vec3::X),
            None => chains += 1,
        }
    }
    assert_eq!(chains, 3 * 2);
}

#[test]
fn a_chain_runs_along_any_axis_with_or_without_its_pin() {
    // Rows of 4, 3 and 2 copies in each of two slices. A row starts half a spacing further in.
    for (along, offset, rows) in
        [("x", Vec3::X, 6), ("y", Vec3::new(0.5, 1.0, 0.0), 8), ("z", Vec3::Z, 9)]
    {
        for pinned in [true, false] {
            let scene = parse(&format!(
                "body = [{{}}, {{ name = 'a', repeat = {{ grid = [4, 3, 2], spacing = [1, 1, 1], taper = true }} }}]
                joint = [{{ kind = 'ball', body = 'a', connected_body = 'a', chain = {{ along = '{along}', pinned = {pinned} }} }}]"
            ));
            let world = scene.start(Backend::Cpu).unwrap().into_world();
            let position = |body| world.body_description(body).unwrap().get_position();
            let links = world
                .joints()
                .filter_map(|(_, body, other)| Some(position(body) - position(other?)));
            assert_eq!(Vec::from_iter(links), vec![offset; 18 - rows]);
            assert_eq!(world.joints().count(), if pinned { 18 } else { 18 - rows });
        }
    }
}

#[test]
fn a_chain_needs_a_repeat_that_is_joined_to_itself() {
    for (body, connected, key) in
        [("a", "b", "chain"), ("b", "b", "chain"), ("a", "a", "chain.along")]
    {
        let text = format!(
            "body = [{{ name = 'a', shell = {{ count = 3, radius = 5 }} }}, {{ name = 'b' }}]
            joint = [{{ kind = 'ball', body = '{body}', connected_body = '{connected}', chain.along = 'y' }}]"
        );
        let error = Scene::parse(&text, &SceneOptions::default()).unwrap_err();
        assert_eq!(error.key(), Some(format!("joint[0].{key}").as_str()), "{error}");
    }
}

#[test]
fn the_scenes_of_box3d_have_its_counts_and_can_be_resized() {
    for (name, bodies, steps) in [
        ("large_pyramid", 5050, 200),
        ("many_pyramids", 10_780, 100),
        ("joint_grid", 9900, 100),
        ("convex_pile", 5120, 500),
        ("washer", 8000, 1000),
    ] {
        let count = |scene: &Scene| {
            scene.bodies().filter(|(_, body)| body.get_kind() == BodyKind::Dynamic).count()
        };
        let scene = Scene::open(name, &SceneOptions::default()).unwrap();
        assert_eq!((count(&scene), scene.steps()), (bodies, steps), "{name}");
        near(count(&built_in(name, 1000)) as f32, 1000.0, 150.0);
    }
    // Ten by ten spheres hang from the world, and each row of them has nine joints.
    for (bodies, joints) in [(100, 190), (1, 1)] {
        let world = built_in("joint_grid", bodies).start(Backend::Cpu).unwrap().into_world();
        assert_eq!(world.joints().count(), joints);
    }
}
