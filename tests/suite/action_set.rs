//! An action's `set`: its keys mean what they mean in a `[[body]]`, alone and in pairs.

use std::collections::BTreeMap;

use crate::support::*;

/// A body's keys and their values, as TOML.
type Keys = BTreeMap<&'static str, &'static str>;

/// A value for each key that `set` takes, and two for `kind`.
const KEYS: &[(&str, &str)] = &[
    ("kind", "'kinematic'"),
    ("kind", "'dynamic'"),
    ("position", "[1, 2, 3]"),
    ("rotation", "[0, 40, 0]"),
    ("scale", "2"),
    ("velocity", "[1, 2, 0]"),
    ("angular_velocity", "[0, 3, 0]"),
    ("mass", "3"),
    ("density", "50"),
    ("center_of_mass", "[0.2, 0, 0]"),
    ("inertia", "[1, 2, 2]"),
    ("drag", "2"),
    ("angular_drag", "2"),
    ("use_gravity", "false"),
    ("gravity_scale", "0.5"),
    ("buoyancy", "false"),
    ("freeze_position", "['x']"),
    ("freeze_rotation", "['x']"),
    ("interpolate", "'interpolate'"),
    ("collision_detection", "'continuous'"),
    ("layer", "'ghost'"),
    ("parent", "'base'"),
    ("events", "true"),
    ("user_data", "7"),
    ("constant_force", "{ force = [0, 0, 5], torque = [1, 0, 0] }"),
    ("attractor", "{ range = 0.01 }"),
    ("orient_to_attractor", "true"),
    ("floaters", "{ power = 3 }"),
    ("collider", "[{ shape = 'sphere', center = [1, 0, 0] }, { shape = 'box' }]"),
    ("character", "{ radius = 0.4 }"),
    ("wheels", "[{ radius = 0.3 }]"),
];

fn inline(keys: &Keys) -> String {
    keys.iter().map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>().join(", ")
}

/// A scene with one body, `subject`, whose keys are `declared`, and an action that sets `changed`.
fn scene_text(declared: &Keys, changed: &Keys) -> String {
    format!(
        "water = {{ height = 9, density = 1 }}
        body = [{{ name = 'base', kind = 'kinematic' }}, {{ name = 'subject', {} }}]
        action = [{{ body = 'subject', set = {{ {} }} }}]",
        inline(declared),
        inline(changed)
    )
}

/// The state and the description of the body `subject` after two steps.
fn outcome(scene: &Scene) -> (BodyState, Body) {
    let mut playback = scene.start(Backend::Cpu).unwrap();
    (0..2).for_each(|_| playback.step().unwrap());
    let body = playback.body("subject").unwrap();
    let world = playback.world();
    // A description has the pose and the velocities that the body was added with.
    let description = world.body_description(body).unwrap().clone();
    let description = description.at(Vec3::ZERO).rotation(Quat::IDENTITY);
    (world.get(body), description.velocity(Vec3::ZERO).angular_velocity(Vec3::ZERO))
}

/// Sets each pair of keys on a body with the keys `start`, and compares it with a body that is
/// declared with them all.
fn check_pairs(start: &[(&'static str, &'static str)]) {
    let start = Keys::from_iter(start.iter().copied());
    let (mut checked, mut failures) = (0, Vec::new());
    for (i, &first) in KEYS.iter().enumerate() {
        for &second in &KEYS[i..] {
            let pair = Keys::from([first, second]);
            let mut all = start.clone();
            if pair.contains_key("character") {
                all.remove("kind");
            }
            all.extend(&pair);
            // Some pairs, such as `mass` and `density`, are refused in any table.
            let options = SceneOptions::default();
            let Ok(declared) = Scene::parse(&scene_text(&all, &Keys::new()), &options) else {
                continue;
            };
            checked += 1;
            let agrees = Scene::parse(&scene_text(&start, &pair), &options).is_ok_and(|changed| {
                let (expected, actual) = (outcome(&declared), outcome(&changed));
                let (a, b) = (expected.0, actual.0);
                expected.1 == actual.1
                    && a.position.abs_diff_eq(b.position, 1e-4)
                    && a.rotation.abs_diff_eq(b.rotation, 1e-4)
                    && a.velocity.abs_diff_eq(b.velocity, 1e-3)
                    && a.angular_velocity.abs_diff_eq(b.angular_velocity, 1e-3)
            });
            if !agrees {
                failures.push(inline(&pair));
            }
        }
    }
    assert!(checked > 400, "only {checked} pairs are valid");
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn no_key_undoes_another_on_a_dynamic_body() {
    check_pairs(&[("collider", "{ shape = 'box' }")]);
}

#[test]
fn no_key_undoes_another_on_a_static_body() {
    check_pairs(&[("kind", "'static'"), ("collider", "{ shape = 'box' }")]);
}

#[test]
fn no_key_undoes_another_on_a_character() {
    check_pairs(&[("character", "{}")]);
}

#[test]
fn a_character_keeps_its_capsule_and_gets_every_listed_collider() {
    let spheres =
        "{ shape = 'sphere', center = [2, 0, 0] }, { shape = 'sphere', center = [4, 0, 0] }";
    for (set, top) in [
        (format!("character = {{ height = 3 }}, collider = [{spheres}]"), 1.5),
        (format!("collider = [{spheres}]"), 1.0),
        // A list that starts with the capsule itself does not get a second one.
        (format!("collider = [{{ shape = 'capsule' }}, {spheres}]"), 1.0),
    ] {
        let scene = parse(&format!(
            "body = [{{ name = 'hero', character = {{}} }}]
            action = [{{ body = 'hero', set = {{ {set} }} }}]"
        ));
        for mut playback in playbacks(&scene) {
            playback.step().unwrap();
            let hero = playback.body("hero").unwrap();
            let world = playback.world();
            assert_eq!(world.colliders(hero).unwrap().len(), 3, "{set}");
            for (x, top) in [(0.0, top), (2.0, 0.5), (4.0, 0.5)] {
                let ray = Ray::new([x, 9.0, 0.0], Vec3::NEG_Y);
                let hit = world.cast_ray(ray, QueryFilter::default()).unwrap();
                near(hit.unwrap().point.y, top, 1e-3);
            }
        }
    }
}

#[test]
fn one_set_can_stand_a_body_up_and_make_it_a_character() {
    let scene = parse(
        "body = [{ name = 'hero', rotation = [90, 0, 0] }]
        action = [{ body = 'hero', set = { character = {}, rotation = [0, 0, 0] } }]",
    );
    for mut playback in playbacks(&scene) {
        playback.step().unwrap();
        let hero = playback.body("hero").unwrap();
        near3(playback.world().get(hero).rotation * Vec3::Y, Vec3::Y, 1e-6);
        playback.world().character_states(&[hero]).unwrap();
    }
}

#[test]
fn one_set_can_detach_a_child_and_make_it_a_character() {
    let scene = parse(
        "body = [{ name = 'cart' }, { name = 'hero', parent = 'cart' }]
        action = [{ body = 'hero', set = { character = {}, parent = '' } }]",
    );
    for mut playback in playbacks(&scene) {
        playback.step().unwrap();
        let hero = playback.body("hero").unwrap();
        assert_eq!(playback.world().parent(hero).unwrap(), None);
        playback.world().character_states(&[hero]).unwrap();
    }
}

#[test]
fn a_body_can_be_steered_once_a_set_has_made_it_a_character() {
    let text = |set_at: f32| {
        format!(
            "body = [{{ name = 'hero', use_gravity = false }}]
            action = [
                {{ at = {set_at}, body = 'hero', set = {{ character = {{}} }} }},
                {{ at = 0.1, until = 0.2, body = 'hero', move = [2.5, 0, 0] }},
            ]"
        )
    };
    for mut playback in playbacks(&parse(&text(0.0))) {
        (0..20).for_each(|_| playback.step().unwrap());
        let hero = playback.body("hero").unwrap();
        near3(playback.world().get(hero).position, [0.25, 0.0, 0.0], 1e-4);
    }
    let too_late = Scene::parse(&text(0.2), &SceneOptions::default()).unwrap_err();
    assert_eq!((too_late.key(), too_late.problem()), (Some("action[1].move"), "needs a character"));
}

#[test]
fn user_data_is_exact_and_setting_it_wakes_nothing() {
    const ID: u64 = i64::MAX as u64;
    let text = format!(
        "world = {{ gravity = [0, 0, 0] }}
        body = [{{ name = 'tagged', user_data = {ID} }}]
        action = [{{ at = 2, body = 'tagged', set = {{ user_data = 0x10 }} }}]"
    );
    for mut playback in playbacks(&parse(&text)) {
        let body = playback.body("tagged").unwrap();
        (0..120).for_each(|_| playback.step().unwrap());
        assert_eq!(playback.world().body_description(body).unwrap().get_user_data(), ID);
        playback.step().unwrap();
        assert_eq!(playback.world().body_description(body).unwrap().get_user_data(), 16);
        assert!(playback.world().get(body).asleep);

        // A scene that differs in the lowest bit is another scene.
        let other = parse(&text.replace(&ID.to_string(), &(ID - 1).to_string()));
        let snapshot = playback.snapshot().unwrap();
        playback.restore(&snapshot).unwrap();
        assert!(other.start(Backend::Cpu).unwrap().restore(&snapshot).is_err());
    }
}
