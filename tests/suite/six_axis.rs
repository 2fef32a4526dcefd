//! The six-axis joint, against the other kinds of joint and against closed forms.

use std::f32::consts::{FRAC_PI_2, PI};

use crate::support::*;

const FREE: JointAxis = JointAxis::free();

fn limited(min: f32, max: f32) -> JointAxis {
    JointAxis::limited(JointLimits::new(min, max))
}

fn driven(stiffness: f32, damper: f32, target: f32) -> JointAxis {
    FREE.drive(Drive::new(Spring::new(stiffness, damper).target(target)))
}

/// Adds a body, and joins it to the world.
fn pin(world: &mut World, body: Body, joint: Joint) -> (BodyHandle, JointHandle) {
    let body = world.put(body);
    (body, world.add_joint(body, None, joint).unwrap())
}

/// A unit cube of 6 kg, whose moment of inertia is 1 about every axis.
fn rotor(x: f32) -> Body {
    cube([x, 0.0, 0.0]).mass(6.0).use_gravity(false)
}

#[test]
fn it_equals_each_other_kind_when_set_up_so() {
    let limits = JointLimits::new(-0.3, 0.4).bounce(0.2, 0.5);
    let (spring, motor) = (Spring::new(5.0, 0.5).target(0.2), Motor::new(1.0, 0.5));
    let full = JointAxis::limited(limits).drive(Drive::new(spring)).motor(motor);
    let pairs = [
        (Joint::fixed(), Joint::six_axis()),
        (
            Joint::hinge().limits(limits).spring(spring).motor(motor),
            Joint::six_axis().angular(Axes::X, full),
        ),
        (
            Joint::slider().limits(limits).spring(spring).motor(motor),
            Joint::six_axis().linear(Axes::X, full),
        ),
        (Joint::ball(), Joint::six_axis().angular(Axes::ALL, FREE)),
        (
            Joint::ball().limits(limits).swing_limit(0.5),
            (Joint::six_axis().angular(Axes::X, JointAxis::limited(limits)))
                .cone_limit(limited(0.0, 0.5)),
        ),
    ];
    for mut world in worlds(earth()) {
        let empty = world.snapshot().unwrap();
        for (kind, six_axis) in &pairs {
            assert_eq!(kind.get_linear(), six_axis.get_linear());
            assert_eq!(kind.get_angular(), six_axis.get_angular());
            assert_eq!(kind.get_cone_limit(), six_axis.get_cone_limit());
            let [expected, actual] = [kind, six_axis].map(|joint| {
                world.restore(&empty).unwrap();
                let body = cube(Vec3::ZERO).rotation(Quat::from_rotation_y(0.4));
                let joint = joint.clone().anchor([1.0, 0.5, 0.0]).axis([1.0, 1.0, 2.0]);
                let (body, _) = pin(&mut world, body.angular_velocity([1.0, 2.0, 3.0]), joint);
                world.run(0.7);
                world.get(body)
            });
            assert_eq!(actual, expected, "{:?}", kind.get_kind());
        }
    }
}

#[test]
fn drives_and_soft_limits_deflect_as_springs_do() {
    let on_y = |axis: JointAxis| Joint::six_axis().linear(Axes::Y, axis);
    let drive = Drive::new(Spring::new(100.0, 20.0));
    let damper = Drive::new(Spring::new(0.0, 40.0)).target_velocity(1.0);
    for mut world in worlds(earth()) {
        let mut x = 0.0;
        let mut hang = |axis| {
            x += 3.0;
            pin(&mut world, cube([x, 0.0, 0.0]).mass(2.0), on_y(axis)).0
        };
        let resting = [
            (hang(driven(200.0, 40.0, 0.5)), 0.5 - 2.0 * G / 200.0),
            (hang(FREE.drive(drive.acceleration(true))), -G / 100.0),
            (hang(limited(-0.2, 0.2).soft(Spring::new(200.0, 40.0))), -0.2 - 2.0 * G / 200.0),
            (hang(limited(-0.2, 0.2)), -0.2),
        ];
        let moving = [
            (hang(FREE.drive(damper)), 1.0 - 2.0 * G / 40.0),
            (hang(FREE.drive(damper.max_force(G))), -0.5 * G * 2.0),
            (hang(FREE.motor(Motor::new(0.3, 100.0))), 0.3),
        ];
        world.run(2.0);
        for (body, height) in resting {
            near(world.get(body).position.y, height, 2e-3);
        }
        for (body, velocity) in moving {
            near(world.get(body).velocity.y, velocity, 5e-3);
        }
    }
}

#[test]
fn each_angular_axis_stops_at_its_limit_and_reaches_its_target() {
    let widest = 150_f32.to_radians();
    for mut world in worlds(space()) {
        let mut cases = Vec::new();
        for (index, axes) in [Axes::X, Axes::Y, Axes::Z].into_iter().enumerate() {
            let motor = limited(-0.1, widest).motor(Motor::new(3.0, 20.0));
            let servo = limited(-2.0, 2.0).drive(Drive::new(Spring::new(100.0, 20.0).target(-1.2)));
            for (axis, angle) in [(motor, widest), (servo, -1.2)] {
                // The knock is about the locked axes too, which must hold at any angle.
                let body = rotor(3.0 * cases.len() as f32).angular_velocity([1.0, 1.0, 1.0]);
                let (body, _) = pin(&mut world, body, Joint::six_axis().angular(axes, axis));
                cases.push((body, Quat::from_axis_angle(Vec3::AXES[index], angle)));
            }
        }
        world.run(2.0);
        for (body, rotation) in cases {
            let state = world.get(body);
            near(state.rotation.angle_between(rotation), 0.0, 5e-3);
            near3(state.angular_velocity, Vec3::ZERO, 5e-3);
        }
    }
}

#[test]
fn the_frame_follows_both_axes_and_both_poses() {
    for mut world in worlds(space()) {
        let base = world.put(Body::fixed().rotation(Quat::from_rotation_x(0.7)));
        let body = world.put(cube(Vec3::ZERO).rotation(Quat::from_rotation_z(FRAC_PI_2)));
        // In the world, the frame's X is +Z, its Y is +Y, and its Z is −X.
        let joint = (Joint::six_axis().axis(Vec3::Z).secondary_axis([2.0, 0.0, 1.0]))
            .linear(Axes::X, driven(100.0, 20.0, 0.1))
            .linear(Axes::Y, driven(100.0, 20.0, 0.2))
            .linear(Axes::Z, driven(100.0, 20.0, 0.3));
        world.add_joint(body, Some(base), joint).unwrap();
        world.run(1.5);
        let state = world.get(body);
        near3(state.position, [-0.3, 0.2, 0.1], 1e-3);
        near3(state.rotation * Vec3::X, Vec3::Y, 1e-3);
    }
}

#[test]
fn radial_and_cone_limits_hold_in_any_direction() {
    let pull = vec3(2.0, -3.0, 6.0);
    let shapes = [Axes::ALL, Axes::X | Axes::Y, Axes::Y | Axes::Z, Axes::X | Axes::Z];
    let planes = [Vec3::ONE, vec3(1.0, 1.0, 0.0), vec3(0.0, 1.0, 1.0), vec3(1.0, 0.0, 1.0)];
    for mut world in worlds(earth().gravity(pull)) {
        let mut cases = Vec::new();
        for (axes, plane) in shapes.into_iter().zip(planes) {
            let start = 4.0 * cases.len() as f32 * Vec3::X;
            let joint = Joint::six_axis().radial_limit(axes, limited(0.0, 0.5));
            let (body, _) = pin(&mut world, cube(start), joint);
            cases.push((body, start + 0.5 * (pull * plane).normalize()));
        }
        let across = vec3(0.0, 0.6, 0.8);
        let (spun, _) = pin(
            &mut world,
            rotor(-4.0).angular_velocity(2.0 * across),
            Joint::six_axis().cone_limit(limited(0.0, 0.5)),
        );
        world.run(1.0);
        for (body, position) in cases {
            near3(world.get(body).position, position, 2e-3);
        }
        let expected = Quat::from_scaled_axis(0.5 * across);
        near(world.get(spun).rotation.angle_between(expected), 0.0, 5e-3);
    }
}

#[test]
fn equal_drives_reach_their_target_within_a_cone_or_a_disc() {
    let drives = |joint: Joint, set: fn(Joint, Axes, JointAxis) -> Joint| {
        set(set(joint, Axes::Y, driven(100.0, 20.0, 0.3)), Axes::Z, driven(100.0, 20.0, -0.4))
    };
    for mut world in worlds(space()) {
        // The second limit is short of the target, which is 0.5 from the centre.
        let cases = [(1.0, 1.0), (0.25, 0.5)].map(|(limit, share)| {
            let joint = drives(drives(Joint::six_axis(), Joint::linear), Joint::angular)
                .radial_limit(Axes::Y | Axes::Z, limited(0.0, limit))
                .cone_limit(limited(0.0, limit));
            let body = cube([8.0 * limit, 0.0, 0.0]).velocity(Vec3::Y).angular_velocity(Vec3::Z);
            (pin(&mut world, body, joint).0, 8.0 * limit, share * vec3(0.0, 0.3, -0.4))
        });
        world.run(2.5);
        for (body, x, expected) in cases {
            let state = world.get(body);
            near3(state.position, expected + x * Vec3::X, 2e-3);
            near3(state.rotation.to_scaled_axis(), expected, 5e-3);
        }
    }
}

#[test]
fn a_snapshot_keeps_the_joint_and_its_motion() {
    let joint = (Joint::six_axis().anchor(Vec3::X).axis(Vec3::Y).secondary_axis(Vec3::Z))
        .linear(Axes::X, driven(50.0, 1.0, 0.1))
        .radial_limit(Axes::Y | Axes::Z, limited(0.0, 0.1).soft(Spring::new(500.0, 5.0)))
        .angular(Axes::X, FREE.motor(Motor::new(2.0, 5.0)))
        .cone_limit(limited(0.0, 0.4));
    for mut world in worlds(earth()) {
        let (_, handle) = pin(&mut world, cube(Vec3::ZERO), joint.clone());
        world.run(0.2);
        let snapshot = Snapshot::from_bytes(world.snapshot().unwrap().as_bytes()).unwrap();
        world.run(0.3);
        let hash = world.hash();
        world.restore(&snapshot).unwrap();
        assert_eq!(world.joint(handle).unwrap(), &joint);
        world.run(0.3);
        assert_eq!(world.hash(), hash);
    }
}

#[test]
fn a_joint_from_gltf_reads_back_and_can_be_edited() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/version1/joints.gltf");
    for playback in playbacks(&Scene::open(path, &SceneOptions::default()).unwrap()) {
        let mut world = playback.into_world();
        let joints: Vec<_> = world.joints().collect();
        let [piston, lamp] = [0, 1].map(|index| world.joint(joints[index].0).unwrap().clone());
        assert_eq!(piston.get_kind(), JointKind::SixAxis);
        near3(piston.get_axis(), Vec3::Y, 1e-6);
        let drive = Drive::new(Spring::new(30.0, 2.0).target(0.05)).max_force(5.0);
        let travel = limited(-0.1, 0.1).soft(Spring::new(200.0, 10.0)).drive(drive);
        assert_eq!(piston.get_linear(), [travel, JointAxis::locked(), JointAxis::locked()]);
        assert_eq!(lamp.get_radial_limit(), Some((Axes::ALL, limited(0.0, 0.2))));
        assert_eq!(lamp.get_cone_limit(), Some(limited(0.0, 0.3).soft(Spring::new(50.0, 1.0))));

        // Setting what a joint already has changes nothing, even once the bodies have moved.
        world.run(0.2);
        let snapshot = world.snapshot().unwrap();
        world.run(0.5);
        let expected = [0, 1].map(|index| world.get(joints[index].1));
        world.restore(&snapshot).unwrap();
        world.set_joint(joints[0].0, piston.linear(Axes::X, travel)).unwrap();
        world.set_joint(joints[1].0, lamp.angular(Axes::X, FREE)).unwrap();
        world.run(0.5);
        for ((_, body, _), expected) in joints.into_iter().zip(expected) {
            near3(world.get(body).position, expected.position, 1e-3);
            near3(world.get(body).rotation * Vec3::X, expected.rotation * Vec3::X, 1e-3);
        }
    }
}

#[test]
fn a_setting_that_would_be_ignored_or_solved_wrongly_is_refused() {
    let six = Joint::six_axis;
    let slide = |axis| six().linear(Axes::Y, axis);
    let (spring, motor, disc) = (Spring::new(1.0, 0.0), Motor::new(1.0, 1.0), Axes::X | Axes::Y);
    let bouncy = JointAxis::limited(JointLimits::new(0.0, 1.0).bounce(0.5, 0.5));
    let unit = limited(0.0, 1.0);
    let cases = [
        (Joint::hinge().linear(Axes::X, FREE), "`linear` is not for this kind"),
        (Joint::ball().cone_limit(unit), "`cone_limit` is not for this kind"),
        (Joint::fixed().secondary_axis(Vec3::Y), "`secondary_axis` is not for this kind"),
        (six().motor(motor), "`motor` is not for this kind"),
        (six().swing_limit(1.0), "`swing_limit` is not for this kind"),
        (six().secondary_axis(-Vec3::X), "`secondary_axis` must not be parallel"),
        (six().secondary_axis(Vec3::NAN), "`secondary_axis` must be finite"),
        (slide(limited(1.0, 0.0)), "linear 1: `limits.max`"),
        (slide(FREE.soft(spring)), "`soft` needs limits"),
        (slide(unit.soft(spring.target(1.0))), "`soft.target`"),
        (slide(unit.soft(Spring::new(-1.0, 0.0))), "`soft.stiffness`"),
        (slide(bouncy.soft(spring)), "_bounce`"),
        (slide(JointAxis::locked().motor(motor)), "`motor` is not for a locked"),
        (slide(JointAxis::locked().drive(Drive::new(spring))), "`drive` is not for a locked"),
        (
            slide(FREE.drive(Drive::new(spring).target_velocity(1.0))),
            "needs a spring with a damper",
        ),
        (slide(FREE.drive(Drive::new(spring).max_force(-1.0))), "`drive.max_force`"),
        (six().angular(Axes::X, limited(-4.0, 4.0)), "angular 0: `limits` must lie within a turn"),
        (six().angular(Axes::Z, limited(0.0, PI)), "angular 2: `limits` must lie within 150°"),
        (six().angular(Axes::ALL, driven(1.0, 1.0, 3.0)), "angular 1: `drive.target`"),
        (six().angular(Axes::ALL, FREE.motor(motor)), "must be set for a motor"),
        (six().angular(Axes::Y, FREE), "when the other swing axis is locked"),
        (six().radial_limit(Axes::X, unit), "needs two or three axes"),
        (six().radial_limit(disc, FREE), "`radial_limit` needs limits"),
        (six().radial_limit(disc, limited(-1.0, 1.0)), "`radial_limit` needs limits"),
        (six().radial_limit(disc, unit.motor(motor)), "takes no drive"),
        (slide(unit).radial_limit(disc, unit), "needs its axes free"),
        (slide(driven(1.0, 1.0, 0.0)).radial_limit(disc, unit), "needs the same drive"),
        (six().cone_limit(limited(0.0, 4.0)), "`cone_limit` needs limits"),
        (six().cone_limit(unit).angular(Axes::Z, JointAxis::locked()), "needs its axes free"),
    ];
    let mut world = World::new(space(), Backend::Cpu).unwrap();
    let body = world.put(cube(Vec3::ZERO));
    for (joint, expected) in cases {
        let message = world.add_joint(body, None, joint).expect_err(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_position_along_each_axis_can_be_read() {
    for mut world in worlds(earth()) {
        let on_spring = Joint::six_axis().linear(Axes::Y, driven(2e6, 2e5, 0.0));
        let (_, hanger) = pin(&mut world, cube([0.0; 3]).mass(20_000.0), on_spring);
        let steered = Joint::six_axis().angular(
            Axes::Z,
            limited(-1.0, 1.0).drive(Drive::new(Spring::new(100.0, 20.0).target(0.5))),
        );
        let (_, knuckle) = pin(&mut world, rotor(5.0), steered);
        world.run(3.0);
        let states = world.joint_states(&[hanger, knuckle]).unwrap();
        near3(states[0].offsets, [0.0, -20_000.0 * G / 2e6, 0.0], 1e-3);
        near3(states[1].angles, [0.0, 0.0, 0.5], 1e-3);
    }
}
