//! Checks joints, with their limits, motors, springs and breaking, against closed-form results.

use std::f32::consts::{FRAC_PI_2, TAU};

use crate::support::*;

fn hinge() -> Joint {
    Joint::hinge().axis(Vec3::Z)
}

/// Adds a body, and attaches it to the world by `joint`.
fn pin(world: &mut World, body: Body, joint: Joint) -> (BodyHandle, JointHandle) {
    let body = world.put(body);
    (body, world.add_joint(body, None, joint).unwrap())
}

fn state(world: &mut World, joint: JointHandle) -> JointState {
    world.joint_states(&[joint]).unwrap()[0]
}

#[test]
fn a_pendulum_keeps_its_period_and_amplitude() {
    let (length, start_angle) = (2.0, 0.1_f32);
    let offset = length * vec3(start_angle.sin(), -start_angle.cos(), 0.0);
    for joint in [hinge(), Joint::ball()] {
        for mut world in worlds(earth()) {
            let (bob, _) = pin(&mut world, ball(offset), joint.clone().anchor(-offset));
            // A physical pendulum has T = 2π √((L² + 2/5 r²) / (g L)).
            let period = TAU * ((length * length + 0.4 * 0.25) / (G * length)).sqrt();
            world.run(2.0 * period);
            near3(world.get(bob).position, offset, 2e-3);
            world.run(0.25 * period);
            near(world.get(bob).position.x, 0.0, 8e-3);
        }
    }
}

#[test]
fn motors_springs_and_limits_work_on_hinges_and_sliders() {
    // A unit cube of 6 kg has a moment of inertia of 1, and one of 1 kg a mass of 1, so both joints
    // expect the same numbers.
    for (joint, mass, slides) in [(hinge(), 6.0, false), (Joint::slider().axis(Vec3::Z), 1.0, true)]
    {
        for mut world in worlds(space()) {
            let mut x = 0.0;
            let mut add = |speed: f32, joint: Joint| {
                x += 3.0;
                let (body, velocity) = (cube([x, 0.0, 0.0]).mass(mass), speed * Vec3::Z);
                pin(
                    &mut world,
                    if slides { body.velocity(velocity) } else { body.angular_velocity(velocity) },
                    joint,
                )
            };
            let cases = [
                add(0.0, joint.clone().motor(Motor::new(1.0, 0.5))),
                add(3.0, joint.clone().motor(Motor::new(1.0, 100.0))),
                add(3.0, joint.clone().motor(Motor::new(1.0, 100.0).free_spin(true))),
                add(0.0, joint.clone().spring(Spring::new(100.0, 20.0).target(0.7))),
                add(-2.0, joint.clone().limits(JointLimits::new(-0.5, 1.0))),
                add(2.0, joint.clone().limits(JointLimits::new(-0.5, 1.0).bounce(0.0, 0.5))),
            ];
            world.run(1.0);
            // The position and speed after 1 s of: a weak motor (a = 0.5), a braking motor, a
            // freewheeling motor, a critically damped spring, a limit, and a limit with restitution
            // 0.5.
            let expected =
                [(0.25, 0.5), (1.02, 1.0), (3.0, 3.0), (0.7, 0.0), (-0.5, 0.0), (0.5, -1.0)];
            for ((body, joint), (position, speed)) in cases.into_iter().zip(expected) {
                let (body, joint) = (world.get(body), state(&mut world, joint));
                near(if slides { joint.offset } else { joint.angle }, position, 0.02);
                near3(body.velocity + body.angular_velocity, speed * Vec3::Z, 0.02);
            }
        }
    }
}

#[test]
fn an_undamped_spring_keeps_its_amplitude_and_a_slack_one_pulls_only_when_taut() {
    for mut world in worlds(earth()) {
        let (free, _) =
            pin(&mut world, ball(Vec3::ZERO), Joint::elastic(Spring::new(TAU * TAU, 0.0)));
        let (slack, _) = pin(
            &mut world,
            ball([5.0, 0.0, 0.0]),
            Joint::elastic(Spring::new(50.0, 10.0)).slack(0.0, 2.0),
        );
        world.run(0.5);
        near(world.get(slack).velocity.y, -0.5 * G, 1e-3);
        world.run(3.0);
        // The period is 1 s, so at 3.5 s the body is at its lowest, 2 m g / k below its start. The
        // damped one rests m g / k below the end of its slack.
        near(world.get(free).position.y, -2.0 * G / (TAU * TAU), 3e-3);
        near(world.get(slack).position.y, -2.0 - G / 50.0, 2e-3);
    }
}

#[test]
fn a_ball_joint_stays_within_its_swing_and_twist_limits() {
    for mut world in worlds(earth()) {
        let joint = Joint::ball()
            .anchor([-1.0, 0.0, 0.0])
            .swing_limit(0.5)
            .limits(JointLimits::new(-0.2, 0.3));
        let twisted = ball([1.0, 0.0, 0.0])
            .angular_drag(5.0)
            .constant_force(ConstantForce::default().relative_torque([0.5, 0.0, 0.0]));
        let (arm, joint) = pin(&mut world, twisted.drag(2.0), joint);
        world.run(4.0);
        near(world.get(arm).position.angle_between(Vec3::X), 0.5, 5e-3);
        near(state(&mut world, joint).angle, 0.3, 5e-3);
    }
}

#[test]
fn a_fixed_joint_reports_its_load_and_breaks_above_its_threshold() {
    for mut world in worlds(earth().events(true)) {
        let weld = Joint::fixed().anchor([-2.0, 0.0, 0.0]);
        let (block, joint) =
            pin(&mut world, cube(Vec3::ZERO).mass(3.0), weld.clone().breaks_at(40.0, 70.0));
        world.run(0.3);
        let load = state(&mut world, joint);
        // The joint carries m g, on a lever of 2 m. That torque, 59 N·m, is between the two
        // thresholds.
        near3(load.force, [0.0, 3.0 * G, 0.0], 0.05);
        near3(load.torque, [0.0, 0.0, 6.0 * G], 0.1);
        world.set_joint(joint, weld.breaks_at(40.0, 50.0)).unwrap();
        world.run(1.0);
        let events: Vec<_> = world
            .take_events()
            .unwrap()
            .iter()
            .map(|event| (event.step, event.kind, event.joint, event.body))
            .collect();
        assert_eq!(events, [(19, EventKind::JointBreak, Some(joint), block)]);
        assert!(state(&mut world, joint).broken);
        near(world.get(block).velocity.y, -G * (1.0 - DT), 0.02);
        world.remove(block).unwrap();
        assert!(world.remove_joint(joint).is_err());
        assert_eq!(world.bodies().count(), 0);
    }
}

#[test]
fn jointed_bodies_sleep_together_and_wake_when_their_kinematic_anchor_moves() {
    for mut world in worlds(Settings::default()) {
        let hook = world.put(Body::kinematic());
        let [upper, lower] = [-1.0, -1.6].map(|y| world.put(cube([0.0, y, 0.0]).drag(3.0)));
        world.add_joint(upper, Some(hook), Joint::ball().anchor(Vec3::Y)).unwrap();
        let joint =
            world.add_joint(lower, Some(upper), Joint::ball().anchor([0.0, 0.3, 0.0])).unwrap();
        world.run(1.0);
        assert!(world.get(upper).asleep && world.get(lower).asleep);
        near3(world.get(lower).position, [0.0, -1.6, 0.0], 1e-3);
        world.body(hook).unwrap().set_velocity(Vec3::Y).unwrap();
        world.run(1.0);
        near3(world.get(lower).position, [0.0, -0.6, 0.0], 2e-3);
        world.remove_joint(joint).unwrap();
        world.step().unwrap();
        assert_eq!(world.summary().unwrap().contacts, 1);
    }
}

#[test]
fn a_whipping_chain_gains_no_energy_and_hardly_stretches() {
    for mut world in worlds(earth()) {
        let link =
            |k| {
                solid(Collider::cuboid([0.5, 0.1, 0.1]), [0.5 * k as f32 + 0.25, 0.0, 0.0])
                    .velocity([0.0, 0.0, 0.1 * k as f32])
            };
        let links = world.add_bodies((0..20).map(link)).unwrap();
        let joint = |k: usize| {
            (links[k], k.checked_sub(1).map(|k| links[k]), Joint::ball().anchor([-0.25, 0.0, 0.0]))
        };
        world.add_joints((0..20).map(joint)).unwrap();
        for _ in 0..20 {
            world.run(0.25);
            let states = world.states(&links).unwrap();
            let potential: f32 = states.iter().map(|state| G * state.position.y).sum();
            // The chain starts with Σ ½ (0.1 k)² ≈ 12.4 J, and its last centre is 9.75 m from the
            // anchor.
            assert!(world.summary().unwrap().kinetic_energy as f32 + potential < 15.0);
            assert!(states[19].position.length() < 9.75 * 1.01);
        }
    }
}

#[test]
fn a_joint_survives_a_center_of_mass_change_and_invalid_joints_are_refused() {
    for mut world in worlds(earth()) {
        let (arm, _) = pin(&mut world, cube(Vec3::ZERO).angular_drag(9.0), hinge());
        world.body(arm).unwrap().set_center_of_mass(Some(0.3 * Vec3::X)).unwrap();
        world.run(4.0);
        near3(world.get(arm).position, Vec3::ZERO, 1e-3);
        near(world.get(arm).rotation.to_scaled_axis().z, -FRAC_PI_2, 0.02);
        for (joint, key) in [
            (hinge().axis(Vec3::ZERO), "axis"),
            (hinge().limits(JointLimits::new(1.0, 0.0)), "limits.max"),
            (Joint::fixed().motor(Motor::new(1.0, 1.0)), "motor"),
        ] {
            assert!(
                matches!(world.add_joint(arm, None, joint), Err(Error::Invalid(invalid)) if invalid.key() == key)
            );
        }
    }
}

#[test]
fn ragdolls_turn_from_kinematic_to_dynamic_when_hit() {
    for mut playback in playbacks(&built_in("ragdolls", 12)) {
        let [head, shin] = ["head[0]", "left_shin[0]"].map(|name| playback.body(name).unwrap());
        playback.step().unwrap();
        assert_eq!(playback.world().kind(shin).unwrap(), BodyKind::Kinematic);
        (0..200).for_each(|_| playback.step().unwrap());
        assert!(playback.world().get(head).position.y < 0.7);
    }
}

#[test]
fn hinge_limits_may_exceed_half_a_turn_and_a_slow_motor_prevents_sleep() {
    for mut world in worlds(space().sleep(true)) {
        let wide = |min, max| hinge().limits(JointLimits::new(min, max));
        let joints = [
            wide(0.0, TAU).motor(Motor::new(4.0, 10.0)),
            wide(0.0, TAU).motor(Motor::new(-4.0, 10.0)),
            wide(0.0, 4.7).spring(Spring::new(9.0, 2.4).target(4.0)),
            hinge().motor(Motor::new(0.02, 10.0)),
        ];
        let joints = Vec::from_iter(
            (0..)
                .zip(joints)
                .map(|(k, joint)| pin(&mut world, cube([3.0 * k as f32, 0.0, 0.0]), joint).1),
        );
        world.run(2.0);
        assert!(world.joints().map(|(joint, ..)| joint).eq(joints.iter().copied()));
        joints
            .into_iter()
            .zip([TAU, 0.0, 4.0, 0.04])
            .for_each(|(joint, angle)| near(state(&mut world, joint).angle, angle, 5e-3));
    }
}

#[test]
fn a_limit_with_restitution_1_conserves_energy() {
    for mut world in worlds(earth()) {
        let rail =
            Joint::slider().axis(Vec3::Y).limits(JointLimits::new(-0.3, 5.0).bounce(1.0, 1.0));
        let (body, _) = pin(&mut world, ball(Vec3::ZERO), rail);
        world.run(5.0);
        let end = world.get(body);
        // The energy per unit weight, y + v² / (2 g), starts at zero.
        near(end.position.y + end.velocity.y.powi(2) / (2.0 * G), 0.0, 0.015);
    }
}

/// Its effective mass along the string is 6,000 times that across it.
#[test]
fn a_small_bob_hangs_from_a_long_ball_joint() {
    for mut world in worlds(earth()) {
        let bob = world.put(
            solid(Collider::sphere(0.02), [0.0, -1.0, 0.0])
                .velocity([0.3, 0.0, 0.0])
                .angular_velocity([0.0, 0.0, 0.3]),
        );
        world.add_joint(bob, None, Joint::ball().anchor(Vec3::Y)).unwrap();
        // A quarter of its period.
        world.run(0.5);
        near(world.get(bob).position.length(), 1.0, 1e-3);
        near(world.get(bob).position.x, 0.3 / G.sqrt(), 2e-3);
    }
}
