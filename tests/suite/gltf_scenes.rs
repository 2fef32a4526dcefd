//! Scenes in glTF, each checked against a closed form.

use std::f32::consts::FRAC_1_SQRT_2 as HALF_ROOT;

use serde_json::{Value, json};

use crate::mesh_files::{embedded, gltf};
use crate::support::*;

const PHYSICS: &str = "KHR_physics_rigid_bodies";

fn node(name: &str, at: [f32; 3], physics: Value) -> Value {
    json!({ "name": name, "translation": at, "extensions": { PHYSICS: physics } })
}

fn with(mut object: Value, key: &str, value: Value) -> Value {
    object[key] = value;
    object
}

fn shaped(shape: usize) -> Value {
    json!({ "geometry": { "shape": shape } })
}

fn falling(name: &str, x: f32, collider: Value) -> Value {
    node(name, [x, 1.5, 0.0], json!({ "motion": {}, "collider": collider }))
}

fn floor(collider: Value) -> Value {
    with(
        node("floor", [0.0, -0.5, 0.0], json!({ "collider": collider })),
        "scale",
        json!([90, 1, 90]),
    )
}

/// Its one mesh is a unit square. Its shapes are a box, a sphere, a capsule, a cone and a plane.
fn file(nodes: &[Value], lists: Value) -> Value {
    let shapes = json!({ "shapes": [
        { "type": "box" },
        { "type": "sphere", "sphere": {} },
        { "type": "capsule", "capsule": { "height": 1 } },
        { "type": "cylinder", "cylinder": { "radiusTop": 0, "radiusBottom": 1 } },
        { "type": "plane" },
    ]});
    let file = with(
        gltf(Some(&embedded())),
        "extensions",
        json!({ PHYSICS: lists, "KHR_implicit_shapes": shapes }),
    );
    with(with(file, "scenes", json!([])), "nodes", nodes.into())
}

/// With a TOML scene, opens that, beside the file as `part.gltf`.
pub fn open(file: impl AsRef<[u8]>, toml: Option<&str>) -> Result<Scene> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("part.gltf"), file).unwrap();
    std::fs::write(folder.path().join("s.toml"), toml.unwrap_or("")).unwrap();
    Scene::open(
        folder.path().join(toml.map_or("part.gltf", |_| "s.toml")),
        &SceneOptions::default(),
    )
}

/// The states of these bodies after so long, on each backend.
fn after<const N: usize>(
    file: &Value,
    toml: Option<&str>,
    seconds: f32,
    names: [&str; N],
) -> Vec<[BodyState; N]> {
    let run = |mut playback: Playback| {
        playback.world().run(seconds);
        names.map(|name| playback.body(name).unwrap()).map(|body| playback.world().get(body))
    };
    playbacks(&open(file.to_string(), toml).unwrap()).map(run).collect()
}

#[test]
fn shapes_have_their_sizes_and_stand_ins_are_named() {
    let square = |hull: bool| json!({ "geometry": { "mesh": 0, "convexHull": hull } });
    let nodes = [
        node("ground", [0.0; 3], json!({ "collider": shaped(4) })),
        with(falling("box", 0.0, shaped(0)), "scale", json!([-1, 0.5, 1])),
        with(falling("egg", 3.0, shaped(1)), "scale", json!([2, 1, 2])),
        falling("capsule", 6.0, shaped(2)),
        falling("cone", 9.0, shaped(3)),
        falling("sheet", 12.0, square(false)),
        with(node("table", [15.0, 1.5, 0.0], json!({ "motion": {} })), "children", json!([7])),
        with(
            node("leg", [0.0, -0.5, 0.0], json!({ "collider": shaped(0) })),
            "scale",
            json!([2, 1, 2]),
        ),
        node("shelf", [17.5, 0.7, -0.5], json!({ "collider": { "geometry": { "node": 9 } } })),
        json!({ "mesh": 0, "translation": [0, 9, 0] }),
        falling("ball", 18.0, shaped(1)),
        node("zone", [0.0, 1.0, 0.0], json!({ "trigger": shaped(0), "wobble": 1 })),
    ];
    let file = file(&nodes, json!({}));
    let warnings = open(file.to_string(), None).unwrap().warnings().to_vec();
    let named = ["`wobble`", "`ground`", "`egg`", "`cone`", "`sheet`", "`sheet`"];
    assert!(
        warnings.len() == 6 && warnings.iter().zip(named).all(|(own, name)| own.contains(name)),
        "{warnings:?}"
    );
    for states in
        after(&file, None, 1.0, ["box", "egg", "capsule", "cone", "sheet", "table", "ball"])
    {
        states
            .iter()
            .zip([0.25, 0.5, 0.75, 0.25, 0.0, 1.0, 1.2])
            .for_each(|(own, y)| near(own.position.y, y, 6e-3));
    }
}

#[test]
fn motion_is_in_the_nodes_frame_and_zero_is_infinite() {
    let turned = |node| with(node, "rotation", json!([0, HALF_ROOT, 0, HALF_ROOT]));
    let moving = |name, x, motion: Value| {
        node(name, [x, 0.0, 0.0], json!({ "motion": motion, "collider": shaped(0) }))
    };
    let nodes = [
        turned(moving(
            "balloon",
            0.0,
            json!({ "gravityFactor": -0.5, "linearVelocity": [1, 0, 0], "angularVelocity": [0, 0, 2] }),
        )),
        moving("lift", 5.0, json!({ "isKinematic": true, "linearVelocity": [0, 1, 0] })),
        moving("post", 10.0, json!({ "mass": 0, "inertiaDiagonal": [0, 0, 0] })),
        node(
            "rigid",
            [10.8, 1.0, 0.0],
            json!({ "motion": { "inertiaDiagonal": [1, 1, 0] }, "collider": shaped(0) }),
        ),
        moving(
            "wheel",
            20.0,
            json!({ "gravityFactor": 0, "centerOfMass": [1, 0, 0], "angularVelocity": [0, std::f32::consts::PI, 0] }),
        ),
    ];
    for [balloon, lift, post, rigid, wheel] in
        after(&file(&nodes, json!({})), None, 1.0, ["balloon", "lift", "post", "rigid", "wheel"])
    {
        near3(balloon.velocity, [0.0, 0.5 * G, -1.0], 1e-3);
        near3(balloon.angular_velocity, [2.0, 0.0, 0.0], 1e-3);
        near3(lift.position, [5.0, 1.0, 0.0], 1e-4);
        near3(post.position, [10.0, 0.0, 0.0], 1e-4);
        near3(rigid.position, [10.8, 1.0, 0.0], 5e-3);
        near3(wheel.position, [22.0, 0.0, 0.0], 1e-3);
    }
}

#[test]
fn materials_combine_in_the_order_of_gltf_and_filters_hold() {
    let material = |friction: f32, mode: Value| json!({ "staticFriction": friction, "dynamicFriction": friction, "frictionCombine": mode });
    let lists = json!({
        "physicsMaterials": [material(0.4, "maximum".into()), material(0.1, "minimum".into()), material(0.1, "average".into()), material(0.1, "multiply".into())],
        "collisionFilters": [{ "collisionSystems": ["land"] }, { "notCollideWithSystems": ["land"] }, { "collideWithSystems": ["land"] }, { "collideWithSystems": ["sea"] }],
    });
    let slider = |name, z, key, index: usize| {
        node(
            name,
            [0.0, 0.5, z],
            json!({ "motion": { "linearVelocity": [5, 0, 0] }, "collider": with(shaped(0), key, index.into()) }),
        )
    };
    let mut nodes = vec![floor(with(
        with(shaped(0), "physicsMaterial", 0.into()),
        "collisionFilter",
        0.into(),
    ))];
    nodes.extend(
        (1..)
            .zip(["a", "b", "c"])
            .map(|(k, name)| slider(name, 2.0 * k as f32, "physicsMaterial", k)),
    );
    nodes.extend(
        (1..)
            .zip(["d", "e", "f"])
            .map(|(k, name)| slider(name, -2.0 * k as f32, "collisionFilter", k)),
    );
    for states in after(&file(&nodes, lists), None, 0.5, ["a", "b", "c", "d", "e", "f"]) {
        states
            .iter()
            .zip([0.1, 0.25, 0.4, 0.0, 0.6, 0.0])
            .for_each(|(own, friction)| near(own.velocity.x, 5.0 - friction * G * 0.5, 0.03));
        assert_eq!(
            states.map(|own| own.position.y < 0.0),
            [false, false, false, true, false, true]
        );
    }
}

/// A body on a joint whose frame is at the origin.
pub fn jointed(velocity: [f32; 3], limits: Value, drives: Value) -> Value {
    let nodes = [
        node("frame", [0.0; 3], json!({ "joint": { "connectedNode": 1, "joint": 0 } })),
        node(
            "bob",
            [0.0; 3],
            json!({ "motion": { "mass": 2, "linearVelocity": velocity }, "collider": shaped(1) }),
        ),
    ];
    file(&nodes, json!({ "physicsJoints": [{ "limits": limits, "drives": drives }] }))
}

fn lock(kind: &str, axes: &[usize]) -> Value {
    json!({ kind: axes, "min": 0, "max": 0 })
}

#[test]
fn a_hinge_turns_about_any_axis_and_the_right_way() {
    for axis in 0..3 {
        let limits = json!([
            lock("linearAxes", &[0, 1, 2]),
            lock("angularAxes", &[(axis + 1) % 3]),
            lock("angularAxes", &[(axis + 2) % 3])
        ]);
        let drive = json!([{ "type": "angular", "mode": "acceleration", "axis": axis, "velocityTarget": 9, "damping": 2 }]);
        for [bob] in after(&jointed([0.0; 3], limits, drive), None, 1.0, ["bob"]) {
            near3(bob.angular_velocity, 9.0 * (1.0 - (-2.0_f32).exp()) * Vec3::AXES[axis], 0.03);
            near3(bob.position, Vec3::ZERO, 1e-3);
        }
    }
}

#[test]
fn limits_and_drives_hold_their_places() {
    let push = |kind, axis: usize, target: f32| json!([{ "type": kind, "mode": "force", "axis": axis, "positionTarget": target, "stiffness": 200, "damping": 30 }]);
    let rail = lock("linearAxes", &[0, 2]);
    for (limits, drives, place, turn) in [
        (json!([rail, { "linearAxes": [1], "min": -0.5 }]), json!([]), [0.0, -0.5, 0.0], 0.0),
        (
            json!([rail, { "linearAxes": [1], "min": -0.5, "stiffness": 200, "damping": 40 }]),
            json!([]),
            [0.0, -0.5 - 0.01 * G, 0.0],
            0.0,
        ),
        (
            json!([{ "linearAxes": [0, 1, 2], "min": 0, "max": 0.7 }]),
            json!([]),
            [0.0, -0.7, 0.0],
            0.0,
        ),
        (
            json!([{ "linearAxes": [2, 1], "max": 0.3 }]),
            push("linear", 0, 1.0),
            [1.0, -0.3, 0.0],
            0.0,
        ),
        (json!([rail]), push("linear", 1, 1.0), [0.0, 1.0 - 0.01 * G, 0.0], 0.0),
        (
            json!([lock("linearAxes", &[0, 1, 2]), lock("angularAxes", &[0, 1]), { "angularAxes": [2], "min": -0.2, "max": 0.6 }]),
            push("angular", 2, 1.0),
            [0.0; 3],
            0.6,
        ),
    ] {
        for [bob] in after(&jointed([0.0; 3], limits, drives), None, 1.5, ["bob"]) {
            near3(bob.position, place, 5e-3);
            near3(bob.rotation.to_scaled_axis(), turn * Vec3::Z, 0.02);
        }
    }
}

#[test]
fn an_include_is_placed_and_repeated_as_a_whole() {
    let rail = json!([lock("linearAxes", &[1, 2]), { "linearAxes": [0], "max": 1.5 }]);
    let toml = "[[include]]\nfile = 'part.gltf'\nposition = [0, 5, 0]\nrotation = [0, 90, 0]\nrepeat = { grid = [3, 1, 1], spacing = [4, 1, 1] }";
    for [first, last] in after(
        &jointed([3.0, 0.0, 0.0], rail, json!([])),
        Some(toml),
        1.0,
        ["part/bob[0]", "part/bob[2]"],
    ) {
        near3(first.position, [0.0, 5.0, -1.5], 5e-3);
        near3(last.position, [8.0, 5.0, -1.5], 5e-3);
    }
}

#[test]
fn a_faulty_file_is_named_with_its_node() {
    let one = |physics| file(&[node("n", [0.0; 3], physics)], json!({}));
    for (file, toml, words) in [
        (gltf(Some(&embedded())), None, "shape = \"mesh\", file = \"part.gltf\""),
        (one(json!({ "motion": { "mass": -1 } })), None, "`n`: `mass` is -1"),
        (one(json!({ "motion": { "mass": "1" } })), None, "node `n`: motion.mass"),
        (
            one(json!({ "collider": shaped(9) })),
            Some("[[include]]\nfile = 'part.gltf'"),
            "s.toml:2",
        ),
        (one(json!({ "joint": { "connectedNode": 0, "joint": 0 } })), None, "names joint 0"),
        (jointed([0.0; 3], json!([lock("linearAxes", &[3])]), json!([])), None, "not 0, 1 or 2"),
        (one(json!({})), Some("[[include]]\nfile = 's.toml'"), "cannot include another scene"),
    ] {
        let message = open(file.to_string(), toml).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_mirror_and_a_scale_reach_velocities_and_limits() {
    for (scale, size) in [([-1.0, 1.0, 1.0], 1.0), ([1.0, -1.0, 1.0], 2.0)] {
        let mut file = jointed(
            [4.0, 0.0, 0.0],
            json!([lock("linearAxes", &[1, 2]), { "linearAxes": [0], "min": 0, "max": 1 }]),
            json!([]),
        );
        file["nodes"].as_array_mut().unwrap().push(json!({ "scale": scale, "children": [0, 1] }));
        let toml = format!("[[include]]\nfile = 'part.gltf'\nscale = {size}");
        for [bob] in after(&file, Some(&toml), 0.7, ["part/bob"]) {
            near3(bob.position, [scale[0] * size, 0.0, 0.0], 5e-3);
        }
    }
}

#[test]
fn a_wheel_that_steers_turns_all_the_way_round_within_its_post() {
    let limits = json!([lock("linearAxes", &[0, 1, 2]), lock("angularAxes", &[2]), { "angularAxes": [0], "min": -0.5, "max": 0.5 }]);
    let mut file = jointed([0.0; 3], limits, json!([]));
    file["nodes"][1]["extensions"][PHYSICS]["motion"]["angularVelocity"] = json!([0.1, 6, 0]);
    let post =
        with(node("post", [0.0; 3], json!({ "collider": shaped(0) })), "children", json!([0]));
    file["nodes"].as_array_mut().unwrap().push(post);
    for [bob] in after(&file, None, 1.5, ["bob"]) {
        near(bob.angular_velocity.length(), 6.0, 0.05);
        near3(bob.position, Vec3::ZERO, 1e-3);
    }
}

#[test]
fn a_compound_trigger_is_one_body_with_its_filter() {
    let nodes = [
        with(
            node("zone", [0.0; 3], json!({ "trigger": { "nodes": [1], "collisionFilter": 0 } })),
            "children",
            json!([1, 2]),
        ),
        node("part", [0.0; 3], json!({ "trigger": shaped(0) })),
        node("other", [0.0; 3], json!({ "trigger": shaped(0) })),
        falling("ball", 0.0, with(shaped(1), "collisionFilter", 1.into())),
    ];
    let filters = json!({ "collisionFilters": [{ "notCollideWithSystems": ["toys"] }, { "collisionSystems": ["toys"] }] });
    let scene = open(
        file(&nodes, filters).to_string(),
        Some("world.events = true\ninclude = [{ file = 'part.gltf', name = '' }]"),
    )
    .unwrap();
    assert_eq!(Vec::from_iter(scene.bodies().map(|(name, _)| name)), ["zone", "other", "ball"]);
    for mut playback in playbacks(&scene) {
        playback.world().run(0.5);
        let (events, zone) = (playback.world().take_events().unwrap(), playback.body("zone"));
        assert!(
            !events.is_empty()
                && events.iter().all(|event| Some(event.body) != zone && event.other != zone)
        );
    }
}
