//! Tests kinematic bodies, parent–child hierarchies, collision layers and interpolated poses.

use std::f32::consts::FRAC_PI_2;

use crate::support::*;

/// A kinematic slab, 10 m square, with its top face at y = 0.
fn platform() -> Body {
    Body::kinematic().collider(Collider::cuboid([10.0, 1.0, 10.0]).at([0.0, -0.5, 0.0]))
}

#[test]
fn a_kinematic_platform_carries_a_heavy_load_without_yielding() {
    for mut world in worlds(earth()) {
        let deck = world.put(platform().velocity([1.0, 0.5, 0.0]));
        let load = world.put(cube([3.0, 0.5, 0.0]).mass(5000.0));
        world.run(1.0);
        near3(world.get(deck).position, [1.0, 0.5, 0.0], 1e-4);
        near3(world.get(load).velocity, [1.0, 0.5, 0.0], 0.002);
    }
}

#[test]
fn a_load_stays_on_a_turntable() {
    for mut world in worlds(earth()) {
        world.put(platform().angular_velocity(Vec3::Y));
        let load =
            world.put(cube([2.0, 0.5, 0.0]).velocity([0.0, 0.0, -2.0]).angular_velocity(Vec3::Y));
        world.run(4.0);
        near(world.get(load).position.with_y(0.0).length(), 2.0, 0.015);
    }
}

#[test]
fn move_to_reaches_its_target_in_one_step_pushes_bodies_and_stops() {
    let rotation = Quat::from_scaled_axis(vec3(1.0, 2.0, 0.5));
    for mut world in worlds(space()) {
        let (far, pusher) = (world.put(platform().at([0.0, 50.0, 0.0])), world.put(platform()));
        let load = world.put(ball([0.0, 0.5, 0.0]));
        world.body(far).unwrap().move_to([1.0, 52.0, 3.0], rotation).unwrap();
        world.body(pusher).unwrap().move_to([0.0, 0.05, 0.0], Quat::IDENTITY).unwrap();
        assert!(world.body(load).unwrap().move_to(Vec3::ZERO, rotation).is_err());
        world.run(3.0 * DT);
        near3(world.get(far).position, [1.0, 52.0, 3.0], 1e-4);
        assert!(world.get(far).rotation.abs_diff_eq(rotation, 1e-4));
        near(world.get(load).velocity.y, 0.05 / DT, 0.02);
    }
}

#[test]
fn a_body_changes_kind_while_running() {
    for mut world in worlds(earth()) {
        let body = world.put(cube([0.0; 3]));
        for kind in [BodyKind::Kinematic, BodyKind::Static] {
            world.run(0.25);
            let held = world.get(body).position;
            world.body(body).unwrap().set_kind(kind).unwrap();
            world.run(0.25);
            assert_eq!((world.get(body).position, world.get(body).velocity), (held, Vec3::ZERO));
            world.body(body).unwrap().set_kind(BodyKind::Dynamic).unwrap();
        }
        // Two falls from rest of 0.25 s, each of ½ g t².
        near(world.get(body).position.y, -G * 0.25 * 0.25, 0.02);
    }
}

#[test]
fn teleporting_a_parent_moves_its_descendants_in_call_order() {
    let quarter_turn = Quat::from_rotation_y(FRAC_PI_2);
    for mut world in worlds(space()) {
        let root =
            world.put(Body::dynamic().at([0.0, 10.0, 0.0]).rotation(quarter_turn).scale([2.0; 3]));
        let child = world.add_child(root, Body::dynamic().at([0.0, 0.0, 2.0])).unwrap();
        let grandchild = world.add_child(child, Body::fixed().at(Vec3::Y)).unwrap();
        near3(world.get(grandchild).position, [4.0, 12.0, 0.0], 1e-5);

        world.body(root).unwrap().set_position(Vec3::ZERO).unwrap();
        world.body(child).unwrap().set_position([0.0, 0.0, 3.0]).unwrap();
        world
            .body(root)
            .unwrap()
            .set_rotation(quarter_turn * quarter_turn)
            .unwrap()
            .set_scale([4.0; 3])
            .unwrap();
        near3(world.get(child).position, [6.0, 0.0, 0.0], 1e-5);
        near3(world.get(grandchild).position, [6.0, 4.0, 0.0], 1e-5);

        assert!(world.body(root).unwrap().set_parent(Some(grandchild)).is_err());
        assert_eq!(world.parent(grandchild).unwrap(), Some(child));
        world.remove(root).unwrap();
        assert_eq!(world.bodies().count(), 0);
    }
}

#[test]
fn a_kinematic_child_follows_a_dynamic_parent_without_colliding_with_it() {
    for mut world in worlds(earth()) {
        world.put(ground());
        let parent = world
            .put(cube([0.0, 2.0, 0.0]).velocity([2.0, 0.0, 0.0]).angular_velocity([0.0, 3.0, 0.0]));
        let child = world
            .add_child(
                parent,
                Body::kinematic().at([0.6, 0.2, 0.0]).collider(Collider::sphere(0.3)),
            )
            .unwrap();
        for _ in 0..6 {
            world.run(0.25);
            let (parent, child) = (world.get(parent), world.get(child));
            near3(child.position, parent.position + parent.rotation * vec3(0.6, 0.2, 0.0), 1e-5);
        }
        near3(world.get(parent).velocity, Vec3::ZERO, 0.01);
    }
}

#[test]
fn a_dynamic_child_is_carried_by_a_moving_parent_and_still_falls() {
    for mut world in worlds(earth()) {
        let deck =
            world.put(platform().velocity([3.0, 1.0, 0.0]).angular_velocity([0.0, FRAC_PI_2, 0.0]));
        let slippery = Collider::cuboid(Vec3::ONE)
            .material(Material::new(0.0, 0.0).friction_combine(Combine::Min));
        let rider = world.add_child(deck, solid(slippery, [2.0, 1.0, 0.0]).drag(1.0)).unwrap();
        world.run(1.0);
        near3(world.get(rider).position, [3.0, 1.5, -2.0], 0.005);

        world.body(rider).unwrap().set_parent(None).unwrap();
        near(world.get(rider).velocity.y, 1.0, 0.01);
    }
}

#[test]
fn the_layer_matrix_changes_while_running() {
    for mut world in worlds(Settings::default().ignore_layers(31, 4, true)) {
        world.put(ground().layer(4));
        let (ghost, solid) =
            (world.put(cube([0.0, 0.5, 0.0]).layer(31)), world.put(cube([5.0, 0.5, 0.0])));
        world.run(1.0);
        near(world.get(ghost).velocity.y, -G, 0.01);
        assert!(world.get(solid).asleep);
        world.set_settings(world.settings().clone().ignore_layers(0, 4, true)).unwrap();
        world.run(0.5);
        near(world.get(solid).velocity.y, -0.5 * G, 0.01);
        assert!(world.set_settings(earth().ignore_layers(0, 32, true)).is_err());
    }
}

#[test]
fn poses_are_interpolated_or_extrapolated_per_body() {
    for mut world in worlds(space()) {
        let modes = [Interpolation::None, Interpolation::Interpolate, Interpolation::Extrapolate];
        let moving = |mode| {
            Body::dynamic()
                .velocity([60.0, 0.0, 0.0])
                .angular_velocity([0.0, 6.0, 0.0])
                .angular_drag(0.0)
                .interpolate(mode)
        };
        let bodies = world.add_bodies(modes.map(moving)).unwrap();
        world.run(2.0 * DT);
        world.body(bodies[1]).unwrap().set_mass(2.0).unwrap();
        // A body moves 1 m and 0.1 rad in a step. A quarter of a step after step 2, the three modes
        // show steps 2, 1.25 and 2.25.
        for (pose, steps) in world.poses(&bodies, 0.25).unwrap().iter().zip([2.0, 1.25, 2.25]) {
            near(pose.position.x, steps, 1e-4);
            assert!(pose.rotation.abs_diff_eq(Quat::from_rotation_y(0.1 * steps), 1e-5));
        }
        // A teleport is not interpolated.
        world.body(bodies[1]).unwrap().set_position(Vec3::Y).unwrap();
        assert_eq!(world.poses(&bodies[1..2], 0.25).unwrap()[0].position, Vec3::Y);
    }
}

#[test]
fn the_pose_buffer_holds_each_bodys_position_and_rotation() {
    let Some(gpu) = gpu() else { return };
    let mut world = world_on(gpu, space()).unwrap();
    let body = world.add_bodies([cube([0.0; 3]), cube([1.0, 2.0, 3.0])]).unwrap()[1];
    let poses = interop::pose_buffer(&mut world, 0.0).unwrap().unwrap();
    let (mut encoder, staging) = (gpu.encoder(), gpu.staging_buffer(32));
    encoder.copy_buffer_to_buffer(
        &poses,
        32 * u64::from(interop::pose_index(body)),
        &staging,
        0,
        32,
    );
    let words = flotsam::internals::device::Download::wait_for(gpu, encoder, staging).unwrap();
    assert_eq!(bytemuck::cast_slice::<u32, f32>(&words), [1.0, 2.0, 3.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn reparenting_to_and_from_the_first_body_keeps_world_poses_and_velocities() {
    for mut world in worlds(space()) {
        let ship = world.put(Body::kinematic().velocity([3.0, 0.0, 0.0]));
        let (mast, sailor) = (world.put(Body::kinematic().at(Vec3::Y)), world.put(Body::dynamic()));
        world.run(0.5);
        for parent in [Some(ship), None] {
            [mast, sailor]
                .into_iter()
                .for_each(|body| _ = world.body(body).unwrap().set_parent(parent).unwrap());
            world.run(0.25);
            let velocity = world.get(sailor).velocity;
            world.body(sailor).unwrap().set_velocity(velocity).unwrap();
            world.run(0.25);
            near3(world.get(mast).position, [1.5, 1.0, 0.0], 1e-4);
            near3(world.get(sailor).velocity, Vec3::ZERO, 1e-5);
        }
    }
}

#[test]
fn setting_a_pose_or_a_velocity_cancels_a_pending_move_to() {
    for mut world in worlds(space()) {
        let [stopped, placed] = [0, 1].map(|_| world.put(Body::kinematic()));
        let rotation = Quat::from_rotation_y(0.5);
        world
            .body(stopped)
            .unwrap()
            .move_to(Vec3::X, rotation)
            .unwrap()
            .set_velocity(Vec3::ZERO)
            .unwrap();
        world
            .body(placed)
            .unwrap()
            .move_to(Vec3::X, rotation)
            .unwrap()
            .set_position(Vec3::Y)
            .unwrap();
        world.run(2.0 * DT);
        assert_eq!(
            [stopped, placed].map(|body| world.get(body)).map(|s| (s.position, s.rotation)),
            [(Vec3::ZERO, Quat::IDENTITY), (Vec3::Y, Quat::IDENTITY)]
        );
    }
}
