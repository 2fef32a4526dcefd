//! Tests a scene's timeline of actions, and the outcomes of the small built-in scenes.

use crate::support::*;

fn play(playback: &mut Playback, steps: u32) {
    (0..steps).for_each(|_| playback.step().unwrap());
}

/// Reads the state of the body that the scene calls `name`.
fn state(playback: &mut Playback, name: &str) -> BodyState {
    let body = playback.body(name).unwrap();
    playback.world().get(body)
}

#[test]
fn an_action_runs_before_the_step_nearest_to_its_time() {
    let scene = parse(
        r#"
        world = { gravity = [0, 0, 0], timestep = 0.1 }
        body = [
            { name = "a", mass = 2, repeat = { grid = [2, 1, 1], spacing = [9, 0, 0] } },
            { name = "lift", kind = "kinematic" },
        ]
        action = [
            { at = 0.52, body = "a[1]", remove = true },
            { at = 0.19, until = 0.61, body = "a", force = [0, 10, 0] },
            { at = 0.7, body = "a[0]", set = { mass = 4, velocity = [0, 0, 0] }, force = [8, 0, 0], mode = "Impulse" },
            { at = 0, until = 0.4, body = "lift", move_to = { position = [0, 4, 0] } },
            { at = 0.8, gravity = [0, 0, 10] },
        ]
        "#,
    );
    for mut playback in playbacks(&scene) {
        // The force acts from 0.2 s to 0.6 s, and each step adds F h / m = 0.5 m/s.
        play(&mut playback, 3);
        near3(state(&mut playback, "a[1]").velocity, [0.0, 0.5, 0.0], 1e-5);
        near3(state(&mut playback, "lift").position, [0.0, 3.0, 0.0], 1e-5);
        play(&mut playback, 4);
        near3(state(&mut playback, "a[0]").velocity, [0.0, 2.0, 0.0], 1e-5);
        assert_eq!(playback.world().bodies().count(), 2);
        // The impulse gives 8 / 4 = 2 m/s along X, and one step of the new gravity 1 m/s along Z.
        play(&mut playback, 2);
        near3(state(&mut playback, "a[0]").velocity, [2.0, 0.0, 1.0], 1e-5);
        near3(state(&mut playback, "lift").position, [0.0, 4.0, 0.0], 1e-5);
    }
}

/// Runs a built-in scene on the CPU for its whole duration.
fn play_to_end(name: &str) -> Playback {
    let scene = Scene::open(name, &SceneOptions::default()).unwrap();
    assert!(scene.warnings().is_empty());
    let mut playback = scene.start(Backend::Cpu).unwrap();
    play(&mut playback, scene.steps() as u32);
    playback
}

#[test]
fn the_demo_scenes_end_as_their_descriptions_say() {
    let mut rocket = play_to_end("rocket");
    assert!(
        state(&mut rocket, "rocket").position.y > 30.0
            && state(&mut rocket, "booster").position.y < 5.0
    );

    near(state(&mut play_to_end("lift"), "crate[3]").position.y, 3.5, 0.01);

    let mut slope = play_to_end("ice_and_rubber");
    let [ice, metal, wood, rubber] =
        ["ice", "metal", "wood", "rubber"].map(|name| state(&mut slope, name).position.x);
    assert!(ice > metal && metal > 5.0 && wood < -7.0 && rubber < -7.0);

    let mut gate = play_to_end("gate");
    assert!(
        state(&mut gate, "ball[0]").position.x < 5.0
            && state(&mut gate, "ghost[0]").position.x > 6.0
    );
    assert_eq!(
        gate.world()
            .take_events()
            .unwrap()
            .iter()
            .filter(|event| event.kind == EventKind::TriggerEnter)
            .count(),
        4
    );
}

#[test]
fn ignoring_an_unused_layer_gives_a_warning() {
    let scene =
        parse("[world]\nignore_layers = [['debirs', 'default']]\n[[body]]\nlayer = 'debris'");
    assert!(scene.warnings()[0].contains(
        ":2: world.ignore_layers: no body is on the layer `debirs`. Did you mean `debris`?"
    ));
}
