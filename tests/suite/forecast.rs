//! The host dispatches and reads back only what recent steps have needed. A step that needs more
//! loses nothing.

use flotsam::internals::records::{Event, Status};

use crate::support::*;

#[test]
fn a_body_that_leaves_a_calm_world_still_meets_the_ground() {
    for mut world in worlds(earth()) {
        world.put(ground());
        // It takes a second to leave its fat AABB, and no edit gives notice.
        let slow = world.put(ball([0.0, 1.0, 0.0]).gravity_scale(0.0).velocity([0.0, -0.1, 0.0]));
        world.run(6.0);
        near(world.get(slow).position.y, 0.5, 1e-3);
    }
}

#[test]
fn a_burst_of_events_arrives_whole_and_a_calm_step_reads_back_little() {
    let event_lists = worlds(earth().events(true)).map(|mut world| {
        world.put(ground());
        // All land in one step, with several more in flight.
        let spot = |k: u32| [2.0 * (k % 20) as f32, 0.7, 2.0 * (k / 20) as f32];
        let balls = world.add_bodies((0..300).map(|k| ball(spot(k)))).unwrap();
        world.run(0.5);
        world.wait().unwrap();
        let events = world.take_events().unwrap();
        let entries = events.iter().filter(|event| event.kind == EventKind::CollisionEnter);
        assert_eq!(entries.count(), 300);

        balls[100..].iter().for_each(|&ball| world.remove(ball).unwrap());
        world.run(0.5);
        world.wait().unwrap();
        let before = engine_of(&mut world).counters().bytes_read_back;
        world.run(DT);
        let bytes = engine_of(&mut world).counters().bytes_read_back - before;
        assert!(bytes as usize <= size_of::<Status>() + 2 * 100 * size_of::<Event>(), "{bytes}");
        Vec::from_iter(events.iter().map(|event| (event.step, event.kind)))
    });
    let event_lists = Vec::from_iter(event_lists);
    assert_eq!(event_lists.first(), event_lists.last());
}
