//! Imports glTF scenes that use `KHR_physics_rigid_bodies`, and checks their motion against
//! closed-form results.

use std::f32::consts::FRAC_1_SQRT_2;

use serde_json::{Value, json};

use crate::mesh_files::{embedded, gltf};
use crate::support::*;

const PHYSICS: &str = "KHR_physics_rigid_bodies";

/// A glTF node with the given physics extension.
fn node(name: &str, at: [f32; 3], physics: Value) -> Value {
    json!({ "name": name, "translation": at, "extensions": { PHYSICS: physics } })
}

/// Returns a JSON object with one key set.
fn with(mut object: Value, key: &str, value: Value) -> Value {
    object[key] = value;
    object
}

/// A collider of the shape with this index in the list that [`file`] defines.
fn collider_of(shape: usize) -> Value {
    json!({ "geometry": { "shape": shape } })
}

/// A node for a dynamic body that starts 1.5 m up.
fn falling(name: &str, x: f32, collider: Value) -> Value {
    node(name, [x, 1.5, 0.0], json!({ "motion": {}, "collider": collider }))
}

/// A node for a static floor whose top is at y = 0, given a box collider.
fn floor(collider: Value) -> Value {
    with(
        node("floor", [0.0, -0.5, 0.0], json!({ "collider": collider })),
        "scale",
        json!([90, 1, 90]),
    )
}

/// A glTF file with these nodes, and `lists` as its physics materials, filters and joints. Its one
/// mesh is a unit square. Its shapes are a box (0), a sphere (1), a capsule (2), a cone (3) and a
/// plane (4).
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

/// Saves `file` as `part.gltf` and opens it. If `toml` is given, that scene is saved beside the
/// file and opened instead.
pub fn open(file: impl AsRef<[u8]>, toml: Option<&str>) -> Result<Scene> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("part.gltf"), file).unwrap();
    std::fs::write(folder.path().join("s.toml"), toml.unwrap_or("")).unwrap();
    Scene::open(
        folder.path().join(toml.map_or("part.gltf", |_| "s.toml")),
        &SceneOptions::default(),
    )
}

/// Runs a scene for `seconds` on each backend, and returns the states of the named bodies.
fn states_after<const N: usize>(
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
fn shapes_keep_their_sizes_and_each_approximation_gives_a_warning() {
    let square = |hull: bool| json!({ "geometry": { "mesh": 0, "convexHull": hull } });
    let nodes = [
        node("ground", [0.0; 3], json!({ "collider": collider_of(4) })),
        with(falling("box", 0.0, collider_of(0)), "scale", json!([-1, 0.5, 1])),
        with(falling("egg", 3.0, collider_of(1)), "scale", json!([2, 1, 2])),
        falling("capsule", 6.0, collider_of(2)),
        falling("cone", 9.0, collider_of(3)),
        falling("sheet", 12.0, square(false)),
        with(node("table", [15.0, 1.5, 0.0], json!({ "motion": {} })), "children", json!([7])),
        with(
            node("leg", [0.0, -0.5, 0.0], json!({ "collider": collider_of(0) })),
            "scale",
            json!([2, 1, 2]),
        ),
        node("shelf", [17.5, 0.7, -0.5], json!({ "collider": { "geometry": { "node": 9 } } })),
        json!({ "mesh": 0, "translation": [0, 9, 0] }),
        falling("ball", 18.0, collider_of(1)),
        node("zone", [0.0, 1.0, 0.0], json!({ "trigger": collider_of(0), "wobble": 1 })),
    ];
    let file = file(&nodes, json!({}));
    let warnings = open(file.to_string(), None).unwrap().warnings().to_vec();
    let named = ["`wobble`", "`ground`", "`egg`", "`cone`", "`sheet`"];
    assert!(
        warnings.len() == 5
            && warnings.iter().zip(named).all(|(warning, name)| warning.contains(name)),
        "{warnings:?}"
    );
    for states in
        states_after(&file, None, 1.0, ["box", "egg", "capsule", "cone", "sheet", "table", "ball"])
    {
        states
            .iter()
            .zip([0.25, 0.5, 0.75, 0.25, 0.0, 1.0, 1.2])
            .for_each(|(state, y)| near(state.position.y, y, 6e-3));
    }
}

#[test]
fn motion_is_in_the_nodes_frame_and_zero_mass_or_inertia_means_infinite() {
    let rotated = |node| with(node, "rotation", json!([0, FRAC_1_SQRT_2, 0, FRAC_1_SQRT_2]));
    let moving = |name, x, motion: Value| {
        node(name, [x, 0.0, 0.0], json!({ "motion": motion, "collider": collider_of(0) }))
    };
    let nodes = [
        rotated(moving(
            "balloon",
            0.0,
            json!({ "gravityFactor": -0.5, "linearVelocity": [1, 0, 0], "angularVelocity": [0, 0, 2] }),
        )),
        moving("lift", 5.0, json!({ "isKinematic": true, "linearVelocity": [0, 1, 0] })),
        moving("post", 10.0, json!({ "mass": 0, "inertiaDiagonal": [0, 0, 0] })),
        node(
            "rigid",
            [10.8, 1.0, 0.0],
            json!({ "motion": { "inertiaDiagonal": [1, 1, 0] }, "collider": collider_of(0) }),
        ),
        moving(
            "wheel",
            20.0,
            json!({ "gravityFactor": 0, "centerOfMass": [1, 0, 0], "angularVelocity": [0, std::f32::consts::PI, 0] }),
        ),
    ];
    for [balloon, lift, post, rigid, wheel] in states_after(
        &file(&nodes, json!({})),
        None,
        1.0,
        ["balloon", "lift", "post", "rigid", "wheel"],
    ) {
        near3(balloon.velocity, [0.0, 0.5 * G, -1.0], 1e-3);
        near3(balloon.angular_velocity, [2.0, 0.0, 0.0], 1e-3);
        near3(lift.position, [5.0, 1.0, 0.0], 1e-4);
        near3(post.position, [10.0, 0.0, 0.0], 1e-4);
        near3(rigid.position, [10.8, 1.0, 0.0], 5e-3);
        near3(wheel.position, [22.0, 0.0, 0.0], 1e-3);
    }
}

#[test]
fn materials_combine_by_gltf_priority_and_collision_filters_apply() {
    let material = |friction: f32, mode: Value| json!({ "staticFriction": friction, "dynamicFriction": friction, "frictionCombine": mode });
    let lists = json!({
        "physicsMaterials": [material(0.4, "maximum".into()), material(0.1, "minimum".into()), material(0.1, "average".into()), material(0.1, "multiply".into())],
        "collisionFilters": [{ "collisionSystems": ["land"] }, { "notCollideWithSystems": ["land"] }, { "collideWithSystems": ["land"] }, { "collideWithSystems": ["sea"] }],
    });
    let slider = |name, z, key, index: usize| {
        node(
            name,
            [0.0, 0.5, z],
            json!({ "motion": { "linearVelocity": [5, 0, 0] }, "collider": with(collider_of(0), key, index.into()) }),
        )
    };
    let mut nodes = vec![floor(with(
        with(collider_of(0), "physicsMaterial", 0.into()),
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
    // A slider loses μ g t of speed. The filters let `d` and `f` fall through the floor.
    for states in states_after(&file(&nodes, lists), None, 0.5, ["a", "b", "c", "d", "e", "f"]) {
        states
            .iter()
            .zip([0.1, 0.25, 0.4, 0.0, 0.6, 0.0])
            .for_each(|(state, friction)| near(state.velocity.x, 5.0 - friction * G * 0.5, 0.03));
        assert_eq!(
            states.map(|state| state.position.y < 0.0),
            [false, false, false, true, false, true]
        );
    }
}

/// A file with a 2 kg sphere, `bob`, attached to the world by a joint at the origin.
pub fn jointed(velocity: [f32; 3], limits: Value, drives: Value) -> Value {
    let nodes = [
        node("frame", [0.0; 3], json!({ "joint": { "connectedNode": 1, "joint": 0 } })),
        node(
            "bob",
            [0.0; 3],
            json!({ "motion": { "mass": 2, "linearVelocity": velocity }, "collider": collider_of(1) }),
        ),
    ];
    file(&nodes, json!({ "physicsJoints": [{ "limits": limits, "drives": drives }] }))
}

/// A joint limit that locks the given axes.
fn lock(kind: &str, axes: &[usize]) -> Value {
    json!({ kind: axes, "min": 0, "max": 0 })
}

#[test]
fn a_driven_hinge_rotates_in_the_right_direction_about_each_axis() {
    for axis in 0..3 {
        let limits = json!([
            lock("linearAxes", &[0, 1, 2]),
            lock("angularAxes", &[(axis + 1) % 3]),
            lock("angularAxes", &[(axis + 2) % 3])
        ]);
        let drive = json!([{ "type": "angular", "mode": "acceleration", "axis": axis, "velocityTarget": 9, "damping": 2 }]);
        for [bob] in states_after(&jointed([0.0; 3], limits, drive), None, 1.0, ["bob"]) {
            // The drive gives dω/dt = 2 (9 − ω), so ω = 9 (1 − e^(−2 t)).
            near3(bob.angular_velocity, 9.0 * (1.0 - (-2.0_f32).exp()) * Vec3::AXES[axis], 0.03);
            near3(bob.position, Vec3::ZERO, 1e-3);
        }
    }
}

#[test]
fn joint_limits_and_drives_settle_at_their_equilibria() {
    let drive = |kind, axis: usize, target: f32| json!([{ "type": kind, "mode": "force", "axis": axis, "positionTarget": target, "stiffness": 200, "damping": 30 }]);
    let rail = lock("linearAxes", &[0, 2]);
    // A soft limit or a drive sags under gravity by m g / k = 2 g / 200.
    for (limits, drives, position, angle) in [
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
            drive("linear", 0, 1.0),
            [1.0, -0.3, 0.0],
            0.0,
        ),
        (json!([rail]), drive("linear", 1, 1.0), [0.0, 1.0 - 0.01 * G, 0.0], 0.0),
        (
            json!([lock("linearAxes", &[0, 1, 2]), lock("angularAxes", &[0, 1]), { "angularAxes": [2], "min": -0.2, "max": 0.6 }]),
            drive("angular", 2, 1.0),
            [0.0; 3],
            0.6,
        ),
    ] {
        for [bob] in states_after(&jointed([0.0; 3], limits, drives), None, 1.5, ["bob"]) {
            near3(bob.position, position, 5e-3);
            near3(bob.rotation.to_scaled_axis(), angle * Vec3::Z, 0.02);
        }
    }
}

#[test]
fn an_include_is_placed_and_repeated_as_a_whole() {
    let rail = json!([lock("linearAxes", &[1, 2]), { "linearAxes": [0], "max": 1.5 }]);
    let toml = "[[include]]\nfile = 'part.gltf'\nposition = [0, 5, 0]\nrotation = [0, 90, 0]\nrepeat = { grid = [3, 1, 1], spacing = [4, 1, 1] }";
    for [first, last] in states_after(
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
fn an_included_body_can_be_a_parent() {
    let toml = "include = [{ file = 'part.gltf', position = [0, 5, 0] }]
        body = [{ name = 'flag', kind = 'kinematic', parent = 'part/bob', position = [0, 1, 0] }]";
    let rail = jointed([3.0, 0.0, 0.0], json!([lock("linearAxes", &[1, 2])]), json!([]));
    for [bob, flag] in states_after(&rail, Some(toml), 1.0, ["part/bob", "flag"]) {
        assert!(bob.position.x > 2.0);
        near3(flag.position - bob.position, Vec3::Y, 1e-3);
    }
}

#[test]
fn an_import_error_names_the_node_and_the_fault() {
    let single_node = |physics| file(&[node("n", [0.0; 3], physics)], json!({}));
    for (file, toml, words) in [
        (gltf(Some(&embedded())), None, "shape = \"mesh\", file = \"part.gltf\""),
        (single_node(json!({ "motion": { "mass": -1 } })), None, "`n`: `mass` is -1"),
        (single_node(json!({ "motion": { "mass": "1" } })), None, "node `n`: motion.mass"),
        (
            single_node(json!({ "collider": collider_of(9) })),
            Some("[[include]]\nfile = 'part.gltf'"),
            "s.toml:2",
        ),
        (
            single_node(json!({ "joint": { "connectedNode": 0, "joint": 0 } })),
            None,
            "names joint 0",
        ),
        (jointed([0.0; 3], json!([lock("linearAxes", &[3])]), json!([])), None, "not 0, 1 or 2"),
        (
            single_node(json!({})),
            Some("[[include]]\nfile = 's.toml'"),
            "cannot include another scene",
        ),
    ] {
        let message = open(file.to_string(), toml).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn mirroring_and_scaling_apply_to_velocities_and_joint_limits() {
    for (scale, size) in [([-1.0, 1.0, 1.0], 1.0), ([1.0, -1.0, 1.0], 2.0)] {
        let mut file = jointed(
            [4.0, 0.0, 0.0],
            json!([lock("linearAxes", &[1, 2]), { "linearAxes": [0], "min": 0, "max": 1 }]),
            json!([]),
        );
        file["nodes"].as_array_mut().unwrap().push(json!({ "scale": scale, "children": [0, 1] }));
        let toml = format!("[[include]]\nfile = 'part.gltf'\nscale = {size}");
        for [bob] in states_after(&file, Some(&toml), 0.7, ["part/bob"]) {
            near3(bob.position, [scale[0] * size, 0.0, 0.0], 5e-3);
        }
    }
}

#[test]
fn a_steerable_wheel_spins_freely_without_colliding_with_its_mount() {
    let limits = json!([lock("linearAxes", &[0, 1, 2]), lock("angularAxes", &[2]), { "angularAxes": [0], "min": -0.5, "max": 0.5 }]);
    let mut file = jointed([0.0; 3], limits, json!([]));
    file["nodes"][1]["extensions"][PHYSICS]["motion"]["angularVelocity"] = json!([0.1, 6, 0]);
    let post =
        with(node("post", [0.0; 3], json!({ "collider": collider_of(0) })), "children", json!([0]));
    file["nodes"].as_array_mut().unwrap().push(post);
    for [bob] in states_after(&file, None, 1.5, ["bob"]) {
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
        node("part", [0.0; 3], json!({ "trigger": collider_of(0) })),
        node("other", [0.0; 3], json!({ "trigger": collider_of(0) })),
        falling("ball", 0.0, with(collider_of(1), "collisionFilter", 1.into())),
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
