//! Tests the library's handles, edits to a running world, invalid input, and worlds on a device
//! that the caller supplies.

use flotsam::interop::SharedDevice;

use crate::support::*;

#[test]
fn an_empty_world_steps() {
    for mut world in worlds(earth()) {
        assert_eq!(world.summary().unwrap().bodies, 0);
        world.run(0.1);
        assert_eq!(world.summary().unwrap().contacts, 0);
    }
}

#[test]
fn a_stale_or_foreign_handle_never_resolves_to_another_body() {
    for mut world in worlds(space()) {
        let old = world.put(cube([1.0; 3]));
        world.remove(old).unwrap();
        world.run(0.1);
        let new = world.put(cube([2.0; 3]));
        assert_eq!(interop::pose_index(new), interop::pose_index(old));
        let foreign = World::new(space(), Backend::Cpu).unwrap().put(cube([3.0; 3]));
        for handle in [old, foreign] {
            assert!(matches!(world.state(handle), Err(Error::StaleHandle(_))));
            assert!(world.body(handle).is_err() && world.remove_bodies(&[new, handle]).is_err());
        }
        assert_eq!(world.get(new).position, Vec3::splat(2.0));
    }
}

#[test]
fn a_read_sees_every_edit_in_order() {
    for mut world in worlds(space()) {
        let bodies = world.add_bodies((0..3).map(|k| cube([5.0 * k as f32, 0.0, 0.0]))).unwrap();
        // These are more edits than fit in one batch.
        for k in 0..3000 {
            world.body(bodies[k % 3]).unwrap().set_velocity([0.0, k as f32, 0.0]).unwrap();
        }
        let speeds: Vec<f32> =
            world.states(&bodies).unwrap().iter().map(|state| state.velocity.y).collect();
        assert_eq!(speeds, [2997.0, 2998.0, 2999.0]);
    }
}

#[test]
fn a_body_falls_when_its_support_is_removed() {
    for mut world in worlds(earth()) {
        let (floor, body) = (world.put(ground()), world.put(cube([0.0, 0.5, 0.0])));
        world.run(0.2);
        world.remove(floor).unwrap();
        world.run(0.5);
        near(world.get(body).velocity.y, -0.5 * G, 0.01);
    }
}

#[test]
fn colliders_can_be_added_replaced_and_removed_while_running() {
    for mut world in worlds(earth()) {
        world.put(ground());
        let body = world.put(cube([0.0, 0.5, 0.0]).freeze_rotation(Axes::ALL));
        let first = world.colliders(body).unwrap()[0];
        let second = world.body(body).unwrap().add_collider(Collider::sphere(0.25)).unwrap();
        world.run(0.2);
        world.body(body).unwrap().remove_collider(first).unwrap();
        world.run(0.7);
        near(world.get(body).position.y, 0.25, 0.002);
        world.body(body).unwrap().set_collider(second, Collider::cuboid([0.2; 3])).unwrap();
        world.run(0.7);
        near(world.get(body).position.y, 0.1, 0.002);
        assert!(matches!(
            world.body(body).unwrap().remove_collider(first),
            Err(Error::StaleHandle(_))
        ));
    }
}

#[test]
fn bad_input_names_its_key_and_changes_nothing() {
    let mut world = World::new(earth(), Backend::Cpu).unwrap();
    let valid = world.put(cube([0.0; 3]));
    let before = world.summary().unwrap();
    let invalid_bodies = [
        ("position", cube([f32::NAN; 3])),
        ("rotation", cube([0.0; 3]).rotation(Quat::from_array([0.0; 4]))),
        ("mass", cube([0.0; 3]).mass(0.0)),
        ("drag", cube([0.0; 3]).drag(-1.0)),
        ("size", solid(Collider::cuboid([1.0, -1.0, 1.0]), [0.0; 3])),
        ("height", solid(Collider::capsule(1.0, 1.0), [0.0; 3])),
        ("bounciness", solid(Collider::sphere(1.0).material(Material::new(0.5, 2.0)), [0.0; 3])),
    ];
    for (key, body) in invalid_bodies {
        let result = world.add_bodies([cube([9.0; 3]), body]);
        assert!(
            matches!(&result, Err(Error::Invalid(invalid)) if invalid.key() == key),
            "{result:?}"
        );
    }
    assert!(world.body(valid).unwrap().set_velocity([f32::INFINITY; 3]).is_err());
    assert!(world.body(valid).unwrap().set_mass(-1.0).is_err());
    assert!(world.set_settings(earth().timestep(0.0)).is_err());
    assert_eq!(world.summary().unwrap(), before);
}

#[test]
fn a_world_runs_on_the_callers_device() {
    let Some(gpu) = gpu() else { return };
    let mut world =
        SharedDevice::new(gpu.device.clone(), gpu.queue.clone()).world(earth()).unwrap();
    let body = world.put(Body::dynamic());
    world.run(0.5);
    near(world.get(body).velocity.y, -0.5 * G, 1e-3);
}

#[test]
fn a_world_too_large_for_the_device_is_an_error() {
    let Some(adapter) = internals::device::adapters().into_iter().next() else { return };
    let required_limits =
        interop::wgpu::Limits { max_storage_buffer_binding_size: 1 << 20, ..Default::default() };
    let descriptor = interop::wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let device = SharedDevice::new(device, queue);
    // The first case has too many bodies, and the second too many pairs.
    for (count, spacing) in [(20_000, 2.0), (300, 0.0)] {
        let mut world = device.world(space()).unwrap();
        world.add_bodies((0..count).map(|k| ball([spacing * k as f32, 0.0, 0.0]))).unwrap();
        let result = world.step().and_then(|()| world.wait());
        assert!(
            matches!(&result, Err(Error::Limit(message)) if message.contains("limit")),
            "{result:?}"
        );
    }
}
