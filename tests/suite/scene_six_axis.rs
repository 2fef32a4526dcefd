//! The six-axis joint in scene files.

use flotsam::internals::compare;

use crate::support::*;

/// A scene with a 2 kg ball, `ball`, that has the keys `body`. A six-axis joint, `joint0`, with
/// the keys `joint` holds it to the world. Those keys start on line 6.
fn scene_text(world: &str, body: &str, joint: &str) -> String {
    format!(
        "world = {{ sleep = false, {world} }}
        body = [{{ name = 'ball', mass = 2, angular_drag = 0, collider = {{ shape = 'sphere' }}, {body} }}]
        [[joint]]
        kind = 'six_axis'
        body = 'ball'
        {joint}"
    )
}

const NO_GRAVITY: &str = "gravity = [0, 0, 0]";
/// The ball's moment of inertia: 2/5 m r².
const INERTIA: f32 = 0.2;

/// Plays for a time, and returns the ball's state.
fn play(playback: &mut Playback, seconds: f32) -> BodyState {
    (0..(seconds / DT).round() as u32).for_each(|_| playback.step().unwrap());
    let ball = playback.body("ball").unwrap();
    playback.world().get(ball)
}

fn description(playback: &mut Playback) -> Joint {
    let joint = playback.joint("joint0").unwrap();
    playback.world().joint(joint).unwrap().clone()
}

#[test]
fn keys_mean_what_the_builders_do() {
    let radians = f32::to_radians;
    let every_axis_key = (
        "axis = [0, 1, 0]
        secondary_axis = [0, 0, 1]
        linear.x = 'Free'
        linear.y = { limits = { min = -1, max = 2 }, soft = { stiffness = 30, damper = 4 } }
        linear.z.drive = { stiffness = 5, damper = 6, target = 7, target_velocity = 8 }
        angular.x.drive = { damper = 2, target = 30, target_velocity = 90, max_force = 9, acceleration = true }
        angular.y.limits = { min = -10, max = 20, min_bounce = 0.1, max_bounce = 0.2 }
        angular.y.motor = { velocity = 45, force = 3, free_spin = true }
        angular.z = 'locked'",
        Joint::six_axis()
            .axis(Vec3::Y)
            .secondary_axis(Vec3::Z)
            .linear(Axes::X, JointAxis::free())
            .linear(Axes::Y, JointAxis::limited(JointLimits::new(-1.0, 2.0)).soft(Spring::new(30.0, 4.0)))
            .linear(Axes::Z, JointAxis::free().drive(Drive::new(Spring::new(5.0, 6.0).target(7.0)).target_velocity(8.0)))
            .angular(Axes::X, JointAxis::free().drive(
                Drive::new(Spring::new(0.0, 2.0).target(radians(30.0))).target_velocity(radians(90.0)).max_force(9.0).acceleration(true)))
            .angular(Axes::Y, JointAxis::limited(JointLimits::new(radians(-10.0), radians(20.0)).bounce(0.1, 0.2))
                .motor(Motor::new(radians(45.0), 3.0).free_spin(true))),
    );
    let shared_limits = (
        "radial_limit = { axes = ['x', 'z'], limits = { min = 1, max = 2 }, soft = { stiffness = 9 } }
        cone_limit = { limits = { min = 0, max = 180, max_bounce = 0.5 } }",
        Joint::six_axis()
            .radial_limit(Axes::X | Axes::Z, JointAxis::limited(JointLimits::new(1.0, 2.0)).soft(Spring::new(9.0, 0.0)))
            .cone_limit(JointAxis::limited(JointLimits::new(0.0, radians(180.0)).bounce(0.0, 0.5))),
    );
    for (keys, expected) in [every_axis_key, shared_limits, ("", Joint::six_axis())] {
        let mut playback = parse(&scene_text("", "", keys)).start(Backend::Cpu).unwrap();
        assert_eq!(description(&mut playback), expected);
    }
}

#[test]
fn a_drive_and_a_soft_limit_sag_by_weight_over_stiffness() {
    let sag = 2.0 * G / 200.0;
    for (keys, height) in [
        ("linear.y.drive = { stiffness = 200, damper = 40, target = 0.5 }", 0.5 - sag),
        (
            "linear.y = { limits = { min = -0.2, max = 0 }, soft = { stiffness = 200, damper = 40 } }",
            -0.2 - sag,
        ),
        // The joint's Y is the world's Z, so its Z points down.
        ("secondary_axis = [0, 0, 1]\nlinear.z.limits = { min = 0, max = 0.3 }", -0.3),
    ] {
        for mut playback in playbacks(&parse(&scene_text("", "velocity = [1, 0, 1]", keys))) {
            near3(play(&mut playback, 1.5).position, [0.0, height, 0.0], 3e-3);
        }
    }
}

#[test]
fn angles_are_in_degrees() {
    let keys =
        "angular.y = { limits = { min = 0, max = 60 }, motor = { velocity = 90, force = 99 } }";
    for mut playback in playbacks(&parse(&scene_text("", "", keys))) {
        near3(
            play(&mut playback, 0.5).rotation.to_scaled_axis(),
            Vec3::Y * 45_f32.to_radians(),
            0.01,
        );
        near3(
            play(&mut playback, 0.5).rotation.to_scaled_axis(),
            Vec3::Y * 60_f32.to_radians(),
            0.01,
        );
    }
}

#[test]
fn a_radial_limit_is_a_rope_and_a_cone_limit_stops_the_swing() {
    let rope = "radial_limit.limits = { min = 0, max = 0.5 }";
    for mut playback in playbacks(&parse(&scene_text(NO_GRAVITY, "velocity = [1, 2, 2]", rope))) {
        near3(play(&mut playback, 0.5).position, vec3(1.0, 2.0, 2.0) / 3.0 * 0.5, 3e-3);
    }
    let cone = "cone_limit.limits = { min = 0, max = 30 }";
    let spinning = "angular_velocity = [0, 1.2, 1.6]";
    for mut playback in playbacks(&parse(&scene_text(NO_GRAVITY, spinning, cone))) {
        let swing = play(&mut playback, 0.5).rotation.to_scaled_axis();
        near3(swing, vec3(0.0, 0.6, 0.8) * 30_f32.to_radians(), 0.01);
    }
}

/// The actions are out of order in the file. The motor is valid only once its axis is free.
const TIMELINE: &str =
    "linear.y = { limits = { min = -1, max = 0.25 }, motor = { velocity = 0, force = 99 } }
    [[action]]
    at = 0.5
    joint = 'joint0'
    angular.x.motor = { velocity = 3600, force = 0.4 }
    [[action]]
    at = 0.1
    joint = 'joint0'
    angular.x = 'free'
    linear.y.motor = { velocity = 1, force = 99 }
    [[action]]
    at = 1
    joint = 'joint0'
    remove = true";

#[test]
fn an_action_changes_an_axis_and_keeps_what_it_leaves_out() {
    for mut playback in playbacks(&parse(&scene_text("", "", TIMELINE))) {
        // The motor's force is finite, so reaching 1 m/s costs the ball v² / 2a of its rise.
        let lag = 0.5 / (99.0 / 2.0 - G);
        near3(play(&mut playback, 0.2).position, [0.0, 0.1 - lag, 0.0], 3e-3);
        let state = play(&mut playback, 0.8);
        near3(state.position, [0.0, 0.25, 0.0], 3e-3);
        // The motor is at its maximum torque for half a second.
        near3(state.angular_velocity, [0.4 / INERTIA * 0.5, 0.0, 0.0], 0.01);
        near(play(&mut playback, 0.1).velocity.y, -G * 0.1, 0.01);
    }
}

#[test]
fn a_snapshot_keeps_what_the_actions_have_changed() {
    let scene = parse(&scene_text("", "", TIMELINE));
    for (mut first, mut second) in playbacks(&scene).zip(playbacks(&scene)) {
        play(&mut first, 0.2);
        second.restore(&first.snapshot().unwrap()).unwrap();
        assert_eq!(play(&mut first, 0.5), play(&mut second, 0.5));
    }
}

#[test]
fn the_backends_agree_pass_by_pass() {
    let Some(gpu) = gpu() else { return };
    let shared_limits = "radial_limit = { axes = ['x', 'y'], limits = { min = 0, max = 0.2 } }
        cone_limit = { limits = { min = 0, max = 20 }, soft = { stiffness = 50, damper = 1 } }
        linear.z.drive = { stiffness = 100, damper = 5, target = 0.3, acceleration = true }
        angular.x.drive = { damper = 3, target_velocity = 200, max_force = 2 }";
    for keys in [TIMELINE, shared_limits] {
        let body = "velocity = [1, 0, 0], angular_velocity = [0, 2, 1]";
        let report = compare::run(&parse(&scene_text("", body, keys)), gpu, 40, || ()).unwrap();
        assert!(report.passed(), "{:?}", report.difference);
    }
}

#[test]
fn mistakes_are_traced_to_their_line_and_key() {
    let action = "\n[[action]]\njoint = 'joint0'\n";
    let locked_motor = format!("{action}linear.x.motor = {{ velocity = 1, force = 1 }}");
    let plain_motor = format!("{action}motor = {{ velocity = 1, force = 1 }}");
    for (keys, key, problem) in [
        ("linear.y = 'fre'", "joint[0].linear.y", "Did you mean `free`?"),
        ("linear.y = 3", "joint[0].linear.y", "\"locked\", \"free\" or a table"),
        ("linear.w = 'free'", "joint[0].linear.w", "Known: x, y, z"),
        (
            "linear.y.drive.stifness = 1",
            "joint[0].linear.y.drive.stifness",
            "Did you mean `stiffness`?",
        ),
        ("linear.y.drive.stiffness = -1", "joint[0].linear.y.drive.stiffness", "-1"),
        ("linear.y.drive.max_force = -1", "joint[0].linear.y.drive.max_force", "-1"),
        (
            "linear.y.drive = { damper = 1, target_velocity = inf }",
            "joint[0].linear.y.drive.target_velocity",
            "inf",
        ),
        ("linear.z.drive.target_velocity = 1", "joint[0].linear.z.drive.target_velocity", "damper"),
        ("linear.x.soft.stiffness = 1", "joint[0].linear.x.soft", "needs limits"),
        ("linear.x.soft.stiffness = -1", "joint[0].linear.x.soft.stiffness", "-1"),
        (
            "linear.x.limits = { min = 0, max = 0, max_bounce = 1 }",
            "joint[0].linear.x.limits.max_bounce",
            "locked",
        ),
        ("angular.y.limits = { min = 0, max = 170 }", "joint[0].angular.y.limits", "150°"),
        ("secondary_axis = [2, 0, 0]", "joint[0].secondary_axis", "parallel"),
        ("cone_limit.limits = { min = 0, max = 200 }", "joint[0].cone_limit.limits.max", "180"),
        (
            "radial_limit = { axes = ['x'], limits = { min = 0, max = 1 } }",
            "joint[0].radial_limit",
            "two or three",
        ),
        (
            "linear.x = 'locked'\nradial_limit.limits = { min = 0, max = 1 }",
            "joint[0].radial_limit",
            "free",
        ),
        ("limits = { min = 0, max = 1 }", "joint[0].limits", "not for this kind"),
        (&locked_motor, "action[0].linear.x.motor", "locked"),
        (&plain_motor, "action[0].motor", "not for this kind"),
    ] {
        let text = scene_text("", "", keys);
        let error = Scene::parse(&text, &SceneOptions::default()).unwrap_err();
        assert_eq!((error.line(), error.key()), (Some(text.lines().count()), Some(key)), "{error}");
        assert!(error.problem().contains(problem), "{error}");
    }
}

#[test]
fn other_kinds_refuse_the_six_axis_keys() {
    for (keys, key) in [
        ("angular.x = 'locked'", "joint[0].angular"),
        ("[[action]]\njoint = 'joint0'\nlinear.x = 'free'", "action[0].linear"),
    ] {
        let text = scene_text("", "", keys).replace("six_axis", "hinge");
        let error = Scene::parse(&text, &SceneOptions::default()).unwrap_err();
        assert_eq!(error.key(), Some(key), "{error}");
    }
}

#[test]
fn the_scenes_on_the_page_about_joints_run() {
    let blocks = include_str!("../../docs/joints.md").split("```toml").skip(1);
    for block in blocks.map(|rest| rest.split("```").next().unwrap()) {
        let mut playback = parse(block).start(Backend::Cpu).unwrap();
        (0..70).for_each(|_| playback.step().unwrap());
    }
}
