//! Tests what happens when a simulation goes wrong: bodies that leave the world's bounds or
//! overflow `f32`, a lost device, and too many pairs.

use flotsam::internals::gpu::Capacity;
use flotsam::internals::records::{Params, Status};
use flotsam::internals::{compare, device};
use flotsam::interop::wgpu;

use crate::support::*;

#[test]
fn a_body_that_leaves_the_bounds_is_disabled_and_reported_lost() {
    for mut world in worlds(earth().bounds([-50.0, -5.0, -50.0], [50.0; 3])) {
        let falling = world.put(ball(Vec3::ZERO).events(true));
        let partner = world.put(ball([0.0, 2.0, 0.0]));
        let joint = world.add_joint(partner, Some(falling), Joint::fixed()).unwrap();
        world.run(1.1);
        assert_eq!(world.lost().unwrap(), [falling]);
        assert!(world.joint_states(&[joint]).unwrap()[0].broken);
        near(world.get(partner).velocity.y, -1.1 * G, 1e-2);
        // Falling the 5 m to the bound takes √(2 × 5 / g) ≈ 1.01 s, or 61 steps.
        let events = Vec::from_iter(
            world.take_events().unwrap().iter().map(|event| (event.step, event.kind)),
        );
        assert_eq!(events, [(61, EventKind::JointBreak), (62, EventKind::Lost)]);

        let last_position = world.get(falling).position;
        world.body(falling).unwrap().set_mass(3.0).unwrap().set_velocity(Vec3::Y).unwrap();
        world.run(0.5);
        assert_eq!(world.get(falling).position, last_position);
        assert_eq!(world.summary().unwrap().bodies, 0);
        assert!(
            world
                .cast_ray(Ray::new(Vec3::ZERO, -Vec3::Y), QueryFilter::default())
                .unwrap()
                .is_none()
        );

        // A new body that reuses a lost body's slot moves normally.
        world.remove_bodies(&[falling, partner]).unwrap();
        world.run(0.2);
        let replacement = world.put(ball(Vec3::ZERO));
        world.run(0.5);
        near(world.get(replacement).velocity.y, -0.5 * G, 1e-3);
    }
}

/// Two nearly massless boxes rest on a third, and get forces that overflow their velocities.
const OVERFLOWS: &str = "
    world.events = true
    body = [
        { kind = 'static', position = [0, -0.5, 0], collider = { shape = 'box', size = [20, 1, 20] } },
        { name = 'below', position = [0, 0.5, 0], collider = { shape = 'box', size = [5, 1, 1] } },
        { name = 'wild', position = [-1, 1.5, 0], mass = 1e-9, collider = { shape = 'box' }, repeat = { grid = [2, 1, 1], spacing = [2, 1, 1] } },
    ]
    action = [
        { at = 0.1, body = 'wild[0]', force = [0, -1e20, 0] },
        { at = 0.1, body = 'wild[1]', force = [1e20, -1e20, 0], point = [1e8, 1e8, 1e8], mode = 'impulse' },
        { at = 0.1, body = 'wild[1]', force = [1e20, -1e20, 0], point = [-1e8, -1e8, -1e8], mode = 'impulse' },
    ]";

#[test]
fn a_body_whose_velocity_overflows_does_not_corrupt_its_neighbours() {
    let scene = parse(OVERFLOWS);
    for mut playback in playbacks(&scene) {
        (0..30).for_each(|_| playback.step().unwrap());
        let [below, first, second] =
            ["below", "wild[0]", "wild[1]"].map(|name| playback.body(name).unwrap());
        assert_eq!(playback.world().lost().unwrap(), [first, second]);
        near3(playback.world().get(below).position, [0.0, 0.5, 0.0], 1e-3);
        near3(playback.world().get(second).position, [1.0, 1.5, 0.0], 1e-2);
    }
    if let Some(gpu) = gpu() {
        let report = compare::run(&scene, gpu, 12, || ()).unwrap();
        assert!(report.passed(), "{:?}", report.difference);
    }
}

#[test]
fn a_lost_device_is_an_error() {
    let Some(context) = gpu().map(|_| device::open("").unwrap()) else { return };
    let mut world = world_on(&context, space()).unwrap();
    let body = world.put(Body::dynamic());
    world.get(body);
    context.device.destroy();
    world.add_bodies(vec![Body::dynamic(); 500]).unwrap();
    assert!(matches!(world.step().and_then(|()| world.wait()), Err(Error::Device(_))));
    assert!(matches!(world.state(body), Err(Error::Device(_))));
    assert!(matches!(world.snapshot(), Err(Error::Device(_))));
}

#[test]
fn an_adapter_that_fails_to_open_gives_way_to_the_next() {
    let Some(adapter) = device::adapters().into_iter().next() else { return };
    let mut limits = [u32::MAX, 4].into_iter();
    let (opened, failures) =
        device::first_to_open(&[adapter.clone(), adapter.clone()], |adapter| {
            let required_limits =
                wgpu::Limits { max_bind_groups: limits.next().unwrap(), ..Default::default() };
            let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
            pollster::block_on(adapter.request_device(&descriptor))
                .map_err(|error| Error::Device(error.to_string()))
        });
    assert!(opened.is_some());
    let [failure] = &failures[..] else { panic!("{failures:?}") };
    assert!(failure.contains(&adapter.get_info().name) && failure.contains("max_bind_groups"));
}

#[test]
fn too_many_coincident_bodies_are_an_error() {
    for mut world in worlds(space().memory_budget(100)) {
        world.add_bodies(vec![ball(Vec3::ZERO); 20_000]).unwrap();
        let request = world.step().and_then(|()| world.request_summary());
        // On the GPU the step fails later, and so does the read behind it.
        let error = request.and_then(|request| {
            let error = world.wait().unwrap_err();
            assert_eq!(request.get().unwrap().unwrap_err().to_string(), error.to_string());
            Err::<(), _>(error)
        });
        assert!(matches!(error, Err(Error::Limit(message)) if message.contains("one spot")));
    }
}

#[test]
fn pairs_stay_within_the_memory_budget() {
    // 200 bodies in one spot make 19,900 pairs, which take a little under 15 MB.
    let step = |mut world: World| {
        world.add_bodies(vec![ball(Vec3::ZERO); 200])?;
        world.step()?;
        world.summary()
    };
    for world in worlds(space().substeps(1).memory_budget(15)) {
        assert!(step(world).unwrap().memory_bytes < 16_000_000);
    }
    for world in worlds(space().substeps(1).memory_budget(14)) {
        assert!(step(world).unwrap_err().to_string().contains("memory_budget"));
    }
}

#[test]
fn by_default_a_large_card_refuses_4000_bodies_in_one_spot() {
    let (params, largest_buffer) = (Params { collider_count: 4000, ..Params::default() }, 1 << 31);
    let capacity = Capacity::default().for_job(&params, None, largest_buffer);
    let halted = Status { new_pair_count: 4000 * 3999 / 2, ..Status::default() };
    let error = capacity.after_overflow(&halted, &params, largest_buffer).unwrap_err();
    assert!(error.to_string().contains("memory_budget"), "{error}");
}

#[test]
fn a_crowd_that_would_keep_a_gpu_thread_too_long_is_an_error() {
    let Some(gpu) = gpu() else { return };
    let mut world = world_on(gpu, space().ignore_layers(0, 0, true)).unwrap();
    world.add_bodies(vec![ball(Vec3::ZERO); 20_000]).unwrap();
    let error = world.step().and_then(|()| world.wait()).unwrap_err();
    assert!(error.to_string().contains("16384 others around it"), "{error}");
}
