//! Metrics and contact forces, against statics and free flight.

use crate::meshes::cube_mesh;
use crate::support::*;

fn total_force_on(body: BodyHandle, world: &mut World) -> Vec3 {
    world.contact_forces(&[body]).unwrap().iter().map(|contact| contact.force_on(body)).sum()
}

#[test]
fn the_metrics_of_a_thrown_body_are_those_of_its_parabola() {
    for mut world in worlds(earth()) {
        let thrown = cube([0.0, 10.0, 0.0]).mass(2.0).velocity([3.0, 0.0, 4.0]);
        let thrown = world.put(thrown.angular_velocity([0.0, 0.0, 0.5]));
        world.put(cube([9.0, 0.0, 0.0]).velocity([50.0, 0.0, 0.0]));
        let mut baseline = world.baseline(&[thrown], None).unwrap();
        world.run(1.0);
        let (metrics, fall) = (world.metrics(&mut baseline).unwrap(), G / 2.0 + G * DT / 8.0);
        assert_eq!((metrics.awake, metrics.contacts), (1, 0));
        near(metrics.max_sink, fall, 1e-3);
        near(metrics.max_drift, 5.0, 1e-3);
        near(metrics.max_tilt, 0.5, 1e-3);
        near(metrics.max_speed, G.hypot(5.0), 1e-3);
        near(metrics.kinetic_energy as f32, 25.0 + G * G + 0.25 / 6.0, 0.01);
        near(metrics.potential_energy as f32, 2.0 * G * (10.0 - fall), 0.01);
    }
}

#[test]
fn every_body_counts_once_and_a_small_tilt_keeps_its_digits() {
    for mut world in worlds(space()) {
        let drifter = |k: u32| {
            cube([2.0 * k as f32, 0.0, 0.0]).velocity(Vec3::Z).angular_velocity([1e-5, 0.0, 0.0])
        };
        let bodies = Vec::from_iter((0..1001).map(|k| world.put(drifter(k))));
        let mut baseline = world.baseline(&bodies, None).unwrap();
        world.remove(bodies[7]).unwrap();
        // It takes the slot of the removed body, but is not in the baseline.
        world.put(cube([0.0, 9.0, 0.0]).velocity([0.0, 99.0, 0.0]));
        world.run(0.1);
        let metrics = world.metrics(&mut baseline).unwrap();
        assert_eq!(metrics.awake, 1000);
        near(metrics.kinetic_energy as f32, 500.0, 1e-3);
        near(metrics.max_tilt, 1e-6, 1e-8);
    }
}

#[test]
fn a_rider_on_a_turntable_does_not_move_relative_to_it() {
    for mut world in worlds(earth()) {
        let disc = Body::kinematic().angular_velocity([0.0, 1.0, 1.0]).velocity(Vec3::X);
        let disc = world.put(disc);
        let rider = world.add_child(disc, Body::kinematic().at([3.0, 0.0, 0.0])).unwrap();
        let mut baseline = world.baseline(&[rider], Some(disc)).unwrap();
        world.run(0.5);
        let Metrics { max_sink, max_drift, max_tilt, .. } = world.metrics(&mut baseline).unwrap();
        near3(vec3(max_sink, max_drift, max_tilt), Vec3::ZERO, 1e-5);
        world.remove(disc).unwrap();
        assert!(world.metrics(&mut baseline).is_err());
    }
}

#[test]
fn the_metrics_agree_with_the_summary_and_change_no_result() {
    let scene = built_in("ragdolls", 60);
    for (mut measured, mut plain) in playbacks(&scene).zip(playbacks(&scene)) {
        let bodies = Vec::from_iter(measured.world().bodies());
        let mut baseline = measured.world().baseline(&bodies, None).unwrap();
        for _ in 0..50 {
            measured.step().unwrap();
            plain.step().unwrap();
            _ = measured.world().request_metrics(&mut baseline).unwrap();
            _ = measured.world().request_contact_forces(&bodies).unwrap();
        }
        let (metrics, summary) =
            (measured.world().metrics(&mut baseline).unwrap(), plain.world().summary().unwrap());
        assert_eq!(measured.world().hash(), summary.state_hash);
        assert_eq!((metrics.awake, metrics.contacts), (summary.awake, summary.contacts));
        assert_eq!(measured.world().contact_forces(&bodies).unwrap().len(), summary.contacts);
        near(metrics.max_penetration, summary.max_penetration, 1e-5);
        near(metrics.max_joint_error, summary.max_joint_error, 1e-5);
    }
}

#[test]
fn a_slope_holds_a_crate_by_friction_awake_asleep_and_restored() {
    let mesh = Body::fixed().at([0.0, -5.0, 0.0]).scale([10.0; 3]);
    let settings = slope(15.0).sleep(true);
    for floor in [ground(), mesh.collider(Collider::mesh(&cube_mesh()))] {
        for (mut world, mut restored) in worlds(settings.clone()).zip(worlds(earth())) {
            world.put(floor.clone());
            let load = world.put(cube([0.0, 0.5, 0.0]).mass(40.0));
            let weight = 40.0 * settings.get_gravity();
            world.run(0.4);
            near3(total_force_on(load, &mut world), -weight, 2.0);
            world.run(0.6);
            assert!(world.get(load).asleep);
            restored.restore(&world.snapshot().unwrap()).unwrap();
            for world in [&mut world, &mut restored] {
                let [contact] = world.contact_forces(&[load]).unwrap()[..] else {
                    panic!("not one")
                };
                near3(contact.force_on(load), -weight, 2.0);
                // The line of the weight meets the ground at the centre of pressure.
                near3(contact.point, [0.5 * 15_f32.to_radians().tan(), 0.0, 0.0], 0.005);
            }
        }
    }
}

#[test]
fn each_contact_of_a_tower_carries_what_is_above_it() {
    for mut world in worlds(earth()) {
        world.put(ground());
        let tower = [0.5, 1.5, 2.5, 3.5].map(|y| world.put(cube([0.0, y, 0.0]).mass(10.0)));
        world.run(1.0);
        let contacts = world.contact_forces(&tower[..2]).unwrap();
        assert_eq!(contacts.len(), 3);
        for contact in contacts {
            let cubes_above = 4.0 - contact.point.y.round();
            near(contact.force.dot(contact.normal), cubes_above * 10.0 * G, 1.0);
        }
    }
}

#[test]
fn the_forces_of_a_bounce_add_up_to_its_change_of_momentum() {
    for mut world in worlds(space()) {
        world.put(ground_of(Material::RUBBER));
        let start = vec3(2.0, -5.0, 0.0);
        let thrown = world.put(ball([0.0, 0.7, 0.0]).mass(3.0).velocity(start));
        let mut impulse = Vec3::ZERO;
        for _ in 0..10 {
            world.step().unwrap();
            impulse += total_force_on(thrown, &mut world) * DT;
        }
        assert!(impulse.y > 16.0 && impulse.x < -1.0, "{impulse}");
        near3(impulse, 3.0 * (world.get(thrown).velocity - start), 0.01);
    }
}
