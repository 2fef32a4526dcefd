//! A small island that runs in one workgroup moves as it does through the separate passes.

use flotsam::internals::device::{self, Context};
use flotsam::internals::flags::ContactFlags;

use crate::support::*;

/// How many constraints the last step fused, and how many it had.
fn fused_constraints(world: &mut World) -> (usize, usize) {
    let constraints = download(world, &[Buffer::ContactConstraints]).unwrap().contact_constraints;
    let fused = constraints.iter().filter(|it| it.flags.contains(ContactFlags::IN_SMALL_ISLAND));
    (fused.count(), constraints.len())
}

/// A row of cubes that hang in space, each a millimetre into the next.
fn row(length: u32, z: f32) -> impl Iterator<Item = Body> {
    (0..length).map(move |k| cube([0.999 * k as f32, 0.0, z]))
}

#[test]
fn islands_of_every_size_move_as_they_do_unfused() {
    let Some(gpu) = gpu() else { return };
    let lengths = [1, 2, 3, 15, 16, 17, 18, 85, 86, 128, 129, 256, 257];
    let [fused, separate] = [true, false].map(|fuses| {
        let mut world = world_on(gpu, space().fuse_islands(fuses)).unwrap();
        // Three of each, so that some classes spill into a second workgroup.
        let rows = lengths.iter().flat_map(|&length| [length; 3]).zip(0..);
        let bodies = rows.flat_map(|(length, k)| row(length, 2.0 * k as f32));
        let bodies = world.add_bodies(bodies.map(|body| body.velocity([0.0, 0.1, 0.0]))).unwrap();
        world.run(3.0 * DT);
        let contacts = 3 * lengths.iter().map(|&length| length as usize - 1).sum::<usize>();
        let expected = if fuses { contacts - 3 * 256 } else { 0 };
        assert_eq!(fused_constraints(&mut world), (expected, contacts));
        world.states(&bodies).unwrap()
    });
    // The two cubes of the fourth row have begun to part, and everything has risen.
    assert!(fused[4].velocity.x > 1e-3 && fused[3].velocity.x < -1e-3);
    for (a, b) in fused.iter().zip(&separate) {
        near(a.position.y, 0.1 * 3.0 * DT, 1e-5);
        near3(a.velocity, b.velocity, 1e-5);
        near3(a.angular_velocity, b.angular_velocity, 1e-5);
    }
}

#[test]
fn a_joint_a_moving_support_or_a_crowded_body_keeps_an_island_unfused() {
    let Some(gpu) = gpu() else { return };
    let mut world = world_on(gpu, earth()).unwrap();
    world.put(ground());
    world.put(cube([0.0, 0.5, 0.0]));
    let tied = world.put(cube([5.0, 0.5, 0.0]));
    world.add_joint(tied, None, Joint::ball()).unwrap();
    let lift = Body::kinematic().at([10.0, 3.0, 0.0]).velocity([0.0, 1.0, 0.0]);
    world.put(lift.collider(Collider::cuboid(Vec3::ONE)));
    world.put(cube([10.0, 4.0, 0.0]));
    world.put(block([40.0, 1.0, 1.0], [0.0, 0.5, 5.0], 100.0));
    world.add_bodies((0..16).map(|k| cube([2.0 * k as f32 - 15.0, 1.5, 5.0]))).unwrap();
    world.run(DT);
    assert_eq!(fused_constraints(&mut world), (1, 1 + 2 + 1 + 17));
}

#[test]
fn a_device_with_the_default_limits_runs_the_separate_passes() {
    let Some(adapter) = device::adapters().into_iter().next() else { return };
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let mut world = world_on(&Context::new(device, queue), space()).unwrap();
    let bodies = world.add_bodies([ball([0.0; 3]), ball([0.99, 0.0, 0.0])]).unwrap();
    world.run(DT);
    assert_eq!(fused_constraints(&mut world), (0, 1));
    assert!(world.get(bodies[1]).velocity.x > 0.0);
}

#[test]
fn a_paused_step_keeps_its_unfused_bodies_when_the_world_grows_behind_it() {
    let Some(gpu) = gpu() else { return };
    let mut world = world_on(gpu, space()).unwrap();
    world.put(ball([5.0, 0.0, 0.0]));
    // The first step pauses, as the lift needs the separate passes.
    let lift = world.put(Body::kinematic().velocity(Vec3::Y));
    world.run(DT);
    world.add_bodies((0..600).map(|k| ball([2.0 * k as f32, 0.0, 9.0]))).unwrap();
    world.run(5.0 * DT);
    near(world.get(lift).position.y, 6.0 * DT, 1e-6);
}
