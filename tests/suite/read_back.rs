//! Reading descriptions back from a world, and the user data of bodies.

use crate::support::*;

#[test]
fn a_description_has_the_initial_pose_and_not_the_current_one() {
    for mut world in worlds(space()) {
        let rotation = Quat::from_rotation_y(0.5);
        let given = cube([1.0, 2.0, 3.0]).rotation(rotation).velocity(Vec3::X).drag(0.25);
        let body = world.put(given.clone());
        world.body(body).unwrap().set_position([9.0; 3]).unwrap().set_velocity(Vec3::Y).unwrap();
        world.run(0.1);
        assert_eq!(world.body_description(body).unwrap(), &given);

        let snapshot = world.snapshot().unwrap();
        world.restore(&snapshot).unwrap();
        assert_eq!(
            world.body_description(body).unwrap(),
            &given.at(Vec3::ZERO).velocity(Vec3::ZERO)
        );
        world.remove(body).unwrap();
        assert_eq!(world.body_description(body).unwrap_err().handle(), Some(&*body.to_string()));
    }
}

#[test]
fn a_collider_and_its_body_are_found_by_its_handle() {
    for mut world in worlds(space()) {
        let rubber = Material::new(0.9, 0.8);
        let given =
            [1.0, 2.0, 3.0].map(|x| Collider::sphere(0.1 * x).at([x, 0.0, 0.0]).material(rubber));
        world.put(cube([0.0, 9.0, 0.0]));
        let body = world.put(given.iter().cloned().fold(Body::fixed(), Body::collider));
        let handles = world.colliders(body).unwrap();
        world.body(body).unwrap().remove_collider(handles[0]).unwrap();
        world.body(body).unwrap().set_collider(handles[1], Collider::cuboid([0.5; 3])).unwrap();
        let snapshot = world.snapshot().unwrap();
        for _ in 0..2 {
            assert_eq!(
                world.collider(handles[0]).unwrap_err().handle(),
                Some(&*handles[0].to_string())
            );
            assert_eq!(
                world.collider_body(handles[0]).unwrap_err().handle(),
                Some(&*handles[0].to_string())
            );
            assert_eq!(world.collider(handles[1]).unwrap(), &Collider::cuboid([0.5; 3]));
            let ray = Ray::new([3.0, 1.0, 0.0], Vec3::NEG_Y);
            let hit = world.cast_ray(ray, QueryFilter::default()).unwrap().unwrap();
            assert_eq!(world.collider(hit.collider).unwrap(), &given[2]);
            assert_eq!(world.collider(hit.collider).unwrap().get_material(), rubber);
            assert_eq!(world.collider_body(hit.collider).unwrap(), body);
            world.restore(&snapshot).unwrap();
        }
        assert!(World::new(space(), Backend::Cpu).unwrap().collider(handles[1]).is_err());
    }
}

#[test]
fn parents_and_children_agree() {
    for mut world in worlds(space()) {
        let root = world.put(Body::kinematic());
        let [left, right] = [(); 2].map(|()| world.add_child(root, Body::kinematic()).unwrap());
        let leaf = world.add_child(left, Body::kinematic()).unwrap();
        assert_eq!(world.children(root).unwrap(), [left, right]);
        world.body(leaf).unwrap().set_parent(Some(right)).unwrap();
        assert_eq!(world.children(left).unwrap(), []);
        assert_eq!(world.children(right).unwrap(), [leaf]);
        assert_eq!(world.parent(leaf).unwrap(), Some(right));
        world.remove(right).unwrap();
        assert_eq!(world.children(root).unwrap(), [left]);
        assert_eq!(world.children(leaf).unwrap_err().handle(), Some(&*leaf.to_string()));
    }
}

#[test]
fn wheels_read_back_their_controls() {
    for mut world in worlds(space()) {
        let front = Wheel::new(Vec3::Z, 0.3).steered(true);
        let back = Wheel::new(Vec3::NEG_Z, 0.3).driven(true);
        let car = world.put(cube([0.0; 3]).wheel(front).wheel(back));
        let controls_of = |world: &World| {
            Vec::from_iter(
                world.body_description(car).unwrap().get_wheels().iter().map(Wheel::get_controls),
            )
        };
        let brake = Controls::default().brake_torque(5.0);
        let all = brake.motor_torque(7.0).steer_angle(0.2);
        world.body(car).unwrap().drive(all).unwrap();
        assert_eq!(controls_of(&world), [brake.steer_angle(0.2), brake.motor_torque(7.0)]);
        world.body(car).unwrap().drive_wheel(0, all).unwrap();
        assert_eq!(controls_of(&world), [all, brake.motor_torque(7.0)]);
    }
}

#[test]
fn joints_and_settings_read_back() {
    for mut world in worlds(space()) {
        let body = world.put(cube([0.0; 3]));
        let joint = world.add_joint(body, None, Joint::ball()).unwrap();
        let hinge = Joint::hinge().motor(Motor::new(2.0, 50.0));
        world.set_joint(joint, hinge.clone()).unwrap();
        world.set_settings(earth()).unwrap();
        assert_eq!((world.joint(joint).unwrap(), world.settings()), (&hinge, &earth()));
    }
}

#[test]
fn setting_user_data_wakes_nothing_and_uploads_nothing() {
    for mut world in worlds(Settings::default()) {
        world.put(ground());
        let body = world.put(cube([0.0, 0.5, 0.0]).user_data(1));
        world.run(1.0);
        assert!(world.get(body).asleep);
        let upload_of_a_step = |world: &mut World| {
            let before = engine_of(world).counters().bytes_uploaded;
            world.step().and_then(|()| world.wait()).unwrap();
            engine_of(world).counters().bytes_uploaded - before
        };
        let idle = upload_of_a_step(&mut world);
        world.body(body).unwrap().set_user_data(u64::MAX);
        assert_eq!(upload_of_a_step(&mut world), idle);
        assert!(world.get(body).asleep);
        world.body(body).unwrap().set_mass(2.0).unwrap();
        assert_eq!(world.body_description(body).unwrap().get_user_data(), u64::MAX);
    }
}

#[test]
fn user_data_survives_a_snapshot_in_which_bodies_still_share_a_description() {
    for mut world in worlds(space()) {
        let bodies = world.add_bodies((0..100).map(|k| ball([2.0 * k as f32, 0.0, 0.0]))).unwrap();
        let plain = world.snapshot().unwrap();
        // The first body's is not zero, and the last body's is.
        let user_data = (0..100).rev().map(|k: u64| k << 56);
        for (&body, value) in bodies.iter().zip(user_data.clone()) {
            world.body(body).unwrap().set_user_data(value);
        }
        let tagged = world.snapshot().unwrap();
        // A slot, a `u64` and their framing. A description would take hundreds of bytes.
        assert!(tagged.as_bytes().len() <= plain.as_bytes().len() + 12 * bodies.len());

        let read = |world: &World| {
            Vec::from_iter(
                bodies.iter().map(|&body| world.body_description(body).unwrap().get_user_data()),
            )
        };
        world.restore(&plain).unwrap();
        assert_eq!(read(&world), [0; 100]);
        world.restore(&tagged).unwrap();
        assert_eq!(read(&world), Vec::from_iter(user_data));
    }
}

#[test]
fn the_scale_that_a_body_has_inherited_can_be_read() {
    for mut world in worlds(space()) {
        let parent = world.put(Body::kinematic().scale([3.0; 3]));
        let child = world.add_child(parent, cube([0.0; 3]).scale([2.0, 1.0, 1.0])).unwrap();
        world.body(child).unwrap().set_parent(None).unwrap();
        let description = world.body_description(child).unwrap();
        assert_eq!(description.get_scale(), vec3(2.0, 1.0, 1.0));
        assert_eq!(description.get_world_scale(), vec3(6.0, 3.0, 3.0));
        let ray = Ray::new([9.0, 0.0, 0.0], Vec3::NEG_X);
        near(world.cast_ray(ray, QueryFilter::default()).unwrap().unwrap().distance, 6.0, 1e-4);
    }
}
