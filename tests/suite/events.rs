//! Checks which events are reported, in which order, and with what data.

use flotsam::EventKind::*;

use crate::support::*;

/// Lists the events' kinds in order, with consecutive repeats collapsed into one.
fn kind_sequence(events: &[Event]) -> Vec<EventKind> {
    events.chunk_by(|a, b| a.kind == b.kind).map(|run| run[0].kind).collect()
}

/// A static trigger, 2 m thick along X.
fn trigger_box() -> Body {
    Body::fixed().collider(Collider::cuboid([2.0, 4.0, 4.0]).trigger(true))
}

#[test]
fn body_kinds_and_trigger_flags_decide_which_pairs_report() {
    let bodies = [Body::fixed(), Body::kinematic(), Body::dynamic()];
    // Each case gives two body kinds, as indices into `bodies`, and whether each is a trigger.
    let cases = (0..36).map(|k| ([k % 3, k / 6 % 3], [k % 6 >= 3, k >= 18]));
    for mut world in worlds(space().events(true)) {
        let mut expected = Vec::new();
        for (index, (kinds, triggers)) in cases.clone().enumerate() {
            let side = |k: usize| {
                bodies[kinds[k]]
                    .clone()
                    .at([0.9 * k as f32, 0.0, 5.0 * index as f32])
                    .collider(Collider::cuboid(Vec3::ONE).trigger(triggers[k]))
            };
            let first = world.add_bodies([side(0), side(1)]).unwrap()[0];
            // A trigger reports unless both bodies are static. A collision needs a dynamic body.
            match (triggers.contains(&true), kinds) {
                (true, kinds) if kinds != [0, 0] => expected.push((first, TriggerEnter)),
                (false, [2, _] | [_, 2]) => expected.push((first, CollisionEnter)),
                _ => {}
            }
        }
        world.step().unwrap();
        assert_eq!(
            world
                .take_events()
                .unwrap()
                .iter()
                .map(|event| (event.body, event.kind))
                .collect::<Vec<_>>(),
            expected
        );
    }
}

#[test]
fn a_trigger_reports_every_shape_for_as_long_as_it_is_inside() {
    for shape in [Collider::cuboid(Vec3::ONE), Collider::sphere(0.5), Collider::capsule(0.5, 2.0)] {
        for mut world in worlds(space()) {
            let trigger = world.put(trigger_box().events(true));
            let body = world.put(solid(shape.clone(), [-2.05, 0.0, 0.0]).velocity([6.0, 0.0, 0.0]));
            world.run(0.8);
            let events = world.take_events().unwrap();
            assert_eq!(kind_sequence(&events), [TriggerEnter, TriggerStay, TriggerExit]);
            // The shapes overlap while |x| < 1.5, which is 30 steps at 0.1 m a step. The exit
            // follows.
            assert!(events.iter().map(|event| event.step).eq(7..=37));
            assert!(events.iter().all(|event| (event.body, event.other) == (trigger, Some(body))));
            assert_eq!(world.get(body).velocity.x, 6.0);
        }
    }
}

#[test]
fn a_collision_event_has_the_normal_velocity_impulse_and_points() {
    for mut world in worlds(space()) {
        let floor = world.put(ground().events(true));
        let body = world.put(cube([3.0, 0.6, 0.0]).velocity([0.0, -4.0, 0.0]).mass(5.0));
        // These two overlap but have not asked for events, so they must report none.
        world.put(cube([-3.0, 5.0, 0.0]));
        world.put(cube([-3.0, 5.9, 0.0]));
        world.run(0.1);
        let events = world.take_events().unwrap();
        let colliders = [floor, body].map(|body| world.colliders(body).unwrap()[0]);
        assert!(events.iter().all(|event| event.colliders == Some(colliders)));
        let contact = events[0].contact.unwrap();
        near3(contact.normal, Vec3::Y, 1e-6);
        near3(contact.relative_velocity, [0.0, -4.0, 0.0], 1e-5);
        // Stopping the cube takes m v = 5 × 4 N·s.
        near(contact.impulse, 20.0, 0.1);
        assert_eq!(contact.points().len(), 4);
        contact
            .points()
            .iter()
            .for_each(|&point| near3((point - vec3(3.0, 0.0, 0.0)).abs(), [0.5, 0.0, 0.5], 0.002));
    }
}

#[test]
fn sleep_pauses_collision_events_without_an_exit() {
    for mut world in worlds(Settings::default()) {
        world.put(ground());
        let body = world.put(cube([0.0, 0.5, 0.0]).events(true));
        world.run(1.0);
        assert_eq!(
            kind_sequence(&world.take_events().unwrap()),
            [CollisionEnter, CollisionStay, Sleep]
        );
        world.body(body).unwrap().wake_up();
        world.step().unwrap();
        world.body(body).unwrap().set_velocity([0.0, 5.0, 0.0]).unwrap();
        world.run(0.2);
        let events = world.take_events().unwrap();
        assert_eq!(kind_sequence(&events[..2]), [CollisionStay, Wake]);
        assert_eq!(events[events.len() - 1].kind, CollisionExit);
    }
}

#[test]
fn a_removed_body_reports_its_exit_with_its_original_handle() {
    for mut world in worlds(space()) {
        world.put(trigger_box().events(true));
        let mut bodies = Vec::new();
        for _ in 0..20 {
            bodies.push(world.put(ball([0.0; 3])));
            world.step().unwrap();
            world.remove(bodies[bodies.len() - 1]).unwrap();
        }
        world.step().unwrap();
        let expected: Vec<_> =
            bodies.iter().flat_map(|&body| [(TriggerEnter, body), (TriggerExit, body)]).collect();
        assert_eq!(
            world
                .take_events()
                .unwrap()
                .iter()
                .map(|event| (event.kind, event.other.unwrap()))
                .collect::<Vec<_>>(),
            expected
        );
    }
}

#[test]
fn resizing_a_collider_keeps_its_collision_and_making_it_a_trigger_ends_it() {
    for mut world in worlds(space()) {
        world.put(Body::fixed().collider(Collider::sphere(1.0)));
        let body = world.put(ball([1.0, 0.0, 0.0]).freeze_position(Axes::ALL).events(true));
        let collider = world.colliders(body).unwrap()[0];
        for shape in
            [Collider::sphere(0.5), Collider::sphere(2.0), Collider::sphere(0.5).trigger(true)]
        {
            world.body(body).unwrap().set_collider(collider, shape).unwrap();
            world.run(3.0 * DT);
        }
        let events = world.take_events().unwrap();
        assert_eq!(
            kind_sequence(&events),
            [CollisionEnter, CollisionStay, CollisionExit, TriggerEnter, TriggerStay]
        );
        assert!(events.iter().all(|event| event.body == body));
        events
            .iter()
            .filter_map(|event| event.contact)
            .for_each(|contact| near3(contact.normal, -Vec3::X, 1e-6));
    }
}

#[test]
fn buffer_overflows_neither_drop_nor_repeat_events_impulses_or_reads() {
    let Some(gpu) = gpu() else { return };
    let run =
        |capacity: u32, wait_each_step: bool| {
            let mut world =
                world_on(gpu, Settings::default().events(true).initial_contacts(capacity)).unwrap();
            world.add_bodies([ground(), trigger_box().at([2.0, 0.0, 2.0])]).unwrap();
            let (mut bodies, mut requests, mut events) = (Vec::new(), Vec::new(), Vec::new());
            for step in 0..30 {
                bodies.extend((0..5).map(|k| {
                    world.put(cube([k as f32, 0.5 + (step / 6) as f32, (step % 6) as f32]))
                }));
                world.remove(bodies.remove(step)).unwrap();
                world
                    .body(bodies[step])
                    .unwrap()
                    .add_force(Vec3::X, ForceMode::Impulse)
                    .unwrap()
                    .add_force(Vec3::Z, ForceMode::Force)
                    .unwrap();
                world.step().unwrap();
                requests.push(world.request_states(&bodies).unwrap());
                if wait_each_step {
                    assert_eq!(Some(world.states(&bodies).unwrap()), requests[step].get());
                    events.extend(world.poll_events().unwrap());
                }
            }
            events.extend(world.take_events().unwrap());
            let events: Vec<_> = events
                .iter()
                .map(|event| (event.step, event.kind, event.body.to_string(), event.contact))
                .collect();
            (events, requests.iter().map(|request| request.get().unwrap()).collect::<Vec<_>>())
        };
    let expected = run(50_000, true);
    assert!(expected.0.len() > 1000);
    assert!(run(0, false) == expected);
}
