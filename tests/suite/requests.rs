//! Reads that do not block give what the blocking ones would have, whatever is queued after them.

use flotsam::{QueryFilter, Ray, Request};

use crate::support::*;

/// A world in which every kind of read has something to report.
struct Yard {
    world: World,
    crates: Vec<BodyHandle>,
    walker: BodyHandle,
    cart: BodyHandle,
    hinge: flotsam::JointHandle,
}

fn settings() -> Settings {
    earth().events(true).water(flotsam::Water::at(0.6)).bounds([-50.0, -2.0, -50.0], [50.0; 3])
}

fn yard(mut world: World) -> Yard {
    world.put(Body::fixed().at([0.0, -0.5, 0.0]).collider(Collider::cuboid([40.0, 1.0, 40.0])));
    let cube = || Body::dynamic().collider(Collider::cuboid([1.0; 3]));
    let place = |k: u32| [(k % 4) as f32 * 1.1, 0.6 + (k / 4) as f32 * 1.1, 0.0];
    let crates = Vec::from_iter((0..20).map(|k| world.put(cube().at(place(k)))));
    world.put(cube().at([45.0, 0.0, 0.0]).velocity([0.0, -30.0, 0.0]).buoyancy(false));
    let walker = world.put(Body::character(flotsam::Character::new(0.5, 2.0)).at([-5.0, 1.1, 0.0]));
    let cart = world.put(
        cube().mass(400.0).at([-9.0, 1.0, 0.0]).wheel(flotsam::Wheel::new([0.0, -0.4, 0.0], 0.4)),
    );
    let door = world.put(cube().at([9.0, 3.0, 0.0]));
    let hinge = flotsam::Joint::hinge().anchor([0.0, 0.0, 1.0]);
    let hinge = world.add_joint(door, None, hinge).unwrap();
    for _ in 0..12 {
        world.body(walker).unwrap().move_by([0.02, -0.1, 0.0]).unwrap();
        world.step().unwrap();
    }
    Yard { world, crates, walker, cart, hinge }
}

fn result<T: Clone>(request: &Request<T>) -> T {
    request.get().expect("five steps complete a request").unwrap().clone()
}

#[test]
fn a_request_gives_the_world_as_it_was_when_it_was_made() {
    // With no initial capacity the GPU redoes steps, and the reads behind them.
    let [blocking, asking] = [settings(), settings().initial_contacts(0)].map(worlds);
    for (blocking, asking) in blocking.into_iter().zip(asking) {
        let (mut a, mut b) = (yard(blocking), yard(asking));
        let filter = QueryFilter::default();
        let rays = [Ray::new([0.0, 20.0, 0.0], -Vec3::Y), Ray::new([0.0, 20.0, 0.0], Vec3::Y)];
        // The large ball overlaps more colliders than the first round has room for.
        let (ball, places) = (Collider::sphere(4.0), [vec3(1.5, 3.0, 0.0), vec3(0.0, 30.0, 0.0)]);

        let world = &mut b.world;
        let states = world.request_states(&b.crates).unwrap();
        let poses = world.request_poses(&b.crates, 0.5).unwrap();
        let ray_hits = world.request_cast_rays(&rays, filter).unwrap();
        let shape_hits = world.request_cast_shapes(&ball, &rays, filter).unwrap();
        let overlaps = world.request_overlaps(&ball, &places, filter).unwrap();
        let joints = world.request_joint_states(&[b.hinge]).unwrap();
        let characters = world.request_character_states(&[b.walker]).unwrap();
        let wheels = world.request_wheel_states(&[b.cart]).unwrap();
        let wetness = world.request_wetness(&b.crates).unwrap();
        let lost = world.request_lost().unwrap();
        let summary = world.request_summary().unwrap();
        // New bodies take the removed ones' slots while the requests are open or unread.
        world.remove_bodies(&b.crates).unwrap();
        for _ in 0..7 {
            world.step().unwrap();
            world.put(Body::dynamic().at([0.0, 9.0, 0.0]).collider(Collider::sphere(0.1)));
        }

        let world = &mut a.world;
        assert_eq!(states.get().unwrap(), world.states(&a.crates).unwrap());
        assert_eq!(result(&poses), world.poses(&a.crates, 0.5).unwrap());
        assert_eq!(result(&joints), world.joint_states(&[a.hinge]).unwrap());
        assert!(result(&joints)[0].force.length() > 1.0);
        assert_eq!(result(&characters), world.character_states(&[a.walker]).unwrap());
        assert!(result(&characters)[0].grounded);
        assert_eq!(result(&wheels)[0].load, world.wheel_states(&[a.cart]).unwrap()[0].load);
        assert!(result(&wheels)[0].load > 0.0);
        assert_eq!(result(&wetness), world.wetness(&a.crates).unwrap());
        assert!(result(&wetness)[0].share > 0.1);
        assert_eq!((result(&lost).len(), world.lost().unwrap().len()), (1, 1));
        let (asked, waited) = (result(&summary), world.summary().unwrap());
        assert_eq!(
            (asked.state_hash, asked.contacts, asked.max_penetration),
            (waited.state_hash, waited.contacts, waited.max_penetration)
        );

        let distances = |hits: Vec<Option<flotsam::Hit>>| {
            Vec::from_iter(hits.iter().map(|hit| hit.map(|hit| hit.distance)))
        };
        assert_eq!(
            distances(result(&ray_hits)),
            distances(world.cast_rays(&rays, filter).unwrap())
        );
        assert_eq!(
            distances(result(&shape_hits)),
            distances(world.cast_shapes(&ball, &rays, filter).unwrap())
        );
        assert_eq!(result(&ray_hits)[0].unwrap().body, b.crates[16]);
        let found = Vec::from_iter(result(&overlaps)[0].iter().map(|&(body, _)| body));
        assert_eq!((&found[1..], result(&overlaps)[1].len()), (&b.crates[..], 0));
    }
}

#[test]
fn a_requested_snapshot_has_the_events_and_joints_of_its_own_step() {
    for world in worlds(settings()) {
        let Yard { mut world, crates, .. } = yard(world);
        world.add_joint(crates[19], Some(crates[18]), flotsam::Joint::fixed()).unwrap();
        let request = world.request_snapshot().unwrap();
        (0..6).for_each(|_| world.step().unwrap());
        let (events, hash) = (world.take_events().unwrap(), world.hash());

        world.restore(&result(&request)).unwrap();
        assert_eq!(world.steps(), 12);
        (0..6).for_each(|_| world.step().unwrap());
        assert_eq!((world.take_events().unwrap(), world.hash()), (events, hash));
    }
}

#[test]
fn a_joint_is_made_in_the_poses_that_its_bodies_have_when_it_is_added() {
    for mut world in worlds(space()) {
        let ball = || Body::dynamic().collider(Collider::sphere(0.1));
        let a = world.put(ball());
        let b = world.put(ball().at([1.0, 0.0, 0.0]).velocity([6.0, 0.0, 0.0]));
        (0..10).for_each(|_| world.step().unwrap());
        let joint = world.add_joint(b, Some(a), flotsam::Joint::slider()).unwrap();
        // These come too late to move the joint's zero, and the new description keeps it too.
        world
            .body(b)
            .unwrap()
            .set_velocity(Vec3::ZERO)
            .unwrap()
            .set_position([7.0, 0.0, 0.0])
            .unwrap();
        world.set_joint(joint, flotsam::Joint::slider().collide(true)).unwrap();
        world.step().unwrap();
        near(world.joint_states(&[joint]).unwrap()[0].offset, 7.0 - (1.0 + 60.0 * DT), 1e-4);
    }
}

#[test]
fn requests_and_new_joints_never_wait_for_the_device() {
    let Some(gpu) = gpu() else { return };
    let hash_of = |waits: bool| {
        // A step waits if it runs out of contacts or iterations, whatever is requested.
        let world = world_on(gpu, settings().initial_contacts(999).sweeps(4)).unwrap();
        let Yard { mut world, crates, .. } = yard(world);
        world.wait().unwrap();
        let before = engine_of(&mut world).counters().waits;
        for pair in crates.windows(2) {
            world.add_joint(pair[0], Some(pair[1]), flotsam::Joint::ball()).unwrap();
            let filter = QueryFilter::default();
            drop(world.request_overlaps(&Collider::sphere(4.0), &[Vec3::Y], filter).unwrap());
            drop(world.request_summary().unwrap());
            drop(world.request_snapshot().unwrap());
            if waits {
                world.wait().unwrap();
            }
            world.step().unwrap();
        }
        if !waits {
            assert_eq!(engine_of(&mut world).counters().waits, before);
        }
        world.hash()
    };
    assert_eq!(hash_of(false), hash_of(true));
}

#[test]
fn the_steps_of_a_sleeping_world_complete_a_request_without_waiting_at_once() {
    let Some(gpu) = gpu() else { return };
    let mut world = world_on(gpu, earth().sleep(true)).unwrap();
    world.put(ground());
    let body = world.put(cube([0.0, 0.5, 0.0]));
    world.run(3.0);
    world.wait().unwrap();
    let request = world.request_states(&[body]).unwrap();
    world.step().unwrap();
    assert!(request.get().is_none());
    (0..4).for_each(|_| world.step().unwrap());
    assert!(request.get().unwrap()[0].asleep);
}

#[test]
fn a_request_outlives_its_world() {
    for world in worlds(settings()) {
        let Yard { mut world, .. } = yard(world);
        let snapshot = world.snapshot().unwrap();
        let before_restore = world.request_summary().unwrap();
        world.restore(&snapshot).unwrap();
        assert_eq!(result(&before_restore).state_hash, world.hash());

        let (is_gpu, before_drop) = (world.backend().gpu, world.request_lost().unwrap());
        let states = world.request_states(&[]).unwrap();
        drop(world);
        assert_eq!((states.error().is_some(), states.get().is_none()), (is_gpu, is_gpu));
        assert_eq!(before_drop.get().expect("nobody would poll it again").is_err(), is_gpu);
    }
}

#[test]
fn the_pose_buffer_is_current_right_after_a_joint_is_added() {
    let Some(gpu) = gpu() else { return };
    let mut world = world_on(gpu, space()).unwrap();
    let ball = world.put(Body::dynamic().at([1.0, 2.0, 3.0]).collider(Collider::sphere(0.1)));
    world.add_joint(ball, None, flotsam::Joint::ball()).unwrap();
    let poses = flotsam::interop::pose_buffer(&mut world, 1.0).unwrap().unwrap();

    let (mut encoder, staging) = (gpu.encoder(), gpu.staging_buffer(12));
    encoder.copy_buffer_to_buffer(&poses, 0, &staging, 0, 12);
    let words = flotsam::internals::device::Download::wait_for(gpu, encoder, staging).unwrap();
    assert_eq!(bytemuck::cast_slice::<u32, f32>(&words), [1.0, 2.0, 3.0]);
}
