//! Tests bodies that stand on attractors and align their up axis to the surface.

use crate::support::*;

/// A static attractor whose pull is the same at every distance.
fn planet(collider: Collider, at: Vec3, acceleration: f32) -> Body {
    Body::fixed()
        .at(at)
        .collider(collider)
        .attractor(Attractor::new(acceleration).falloff(Falloff::Constant))
}

/// A body with every axis frozen, so that only `orient_to_attractor` rotates it.
fn probe(at: Vec3) -> Body {
    Body::dynamic()
        .at(at)
        .freeze_position(Axes::ALL)
        .freeze_rotation(Axes::ALL)
        .orient_to_attractor(true)
}

#[test]
fn a_body_aligns_to_the_surface_normal_below_it_and_keeps_its_heading() {
    let (center, position) = (vec3(30.0, -4.0, 7.0), vec3(8.0, 4.0, 0.0));
    let rotation = Quat::from_rotation_z(0.3);
    // Each planet's collider, with the expected up axis. A trigger, or a collider that is not below
    // the body, gives no surface, so the body points away from the centre.
    let cases = [
        (Collider::sphere(5.0), position.normalize()),
        (Collider::cuboid([6.0; 3]).rotation(rotation), rotation * Vec3::X),
        (Collider::capsule(3.0, 20.0), Vec3::X),
        (Collider::cuboid([6.0; 3]).trigger(true), position.normalize()),
        (Collider::cuboid([1.0; 3]).at([0.0, 0.0, 9.0]), position.normalize()),
    ];
    for (collider, normal) in cases {
        for mut world in worlds(space().sleep(true)) {
            world.put(planet(collider.clone(), center, 9.0));
            world.put(planet(Collider::sphere(1.0), center + vec3(8.0, 4.0, 3.0), 2.0));
            let body = world.put(probe(center + position));
            let hat = world.add_child(body, Body::kinematic().at(Vec3::Y)).unwrap();
            world.run(1.5);
            let state = world.get(body);
            near3(state.rotation * Vec3::Y, normal, 1e-3);
            near3(state.rotation * Vec3::Z, Vec3::Z, 1e-3);
            near3(world.get(hat).position, state.position + normal, 2e-3);
            assert!(state.asleep);
        }
    }
}

#[test]
fn a_body_rights_itself_from_upside_down() {
    for mut world in worlds(space()) {
        world.put(planet(Collider::sphere(5.0), Vec3::ZERO, 9.8));
        let body = solid(Collider::capsule(0.5, 2.0), [0.0, -7.0, 0.0]).orient_to_attractor(true);
        let body = world.put(body);
        world.run(2.0);
        near3(world.get(body).rotation * Vec3::Y, Vec3::NEG_Y, 0.01);
        near(world.get(body).position.length(), 6.0, 0.01);
    }
}

#[test]
fn stacks_stand_and_sleep_on_every_side_of_a_planet() {
    for mut world in worlds(space().sleep(true)) {
        world.put(planet(Collider::cuboid([20.0; 3]), Vec3::ZERO, 9.8));
        let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let positions: Vec<Vec3> =
            sides.flat_map(|up| (0..6).map(move |k| up * (10.5 + k as f32))).collect();
        let cubes = world.add_bodies(positions.iter().map(|&position| cube(position))).unwrap();
        world.run(2.0);
        for (state, position) in world.states(&cubes).unwrap().iter().zip(positions) {
            near3(state.position, position, 0.005);
            assert!(state.asleep);
        }
    }
}

#[test]
fn an_upright_body_does_not_creep_on_a_slope_or_a_spinning_planet() {
    for mut world in worlds(space()) {
        let attractor = Attractor::new(9.8).falloff(Falloff::Constant).range(20.0);
        world.put(Body::fixed().collider(Collider::cuboid([10.0; 3])).attractor(attractor));
        let globe = Body::kinematic().at([100.0, 0.0, 0.0]).angular_velocity(0.2 * Vec3::Z);
        world.put(globe.collider(Collider::sphere(10.0)).attractor(attractor));
        let walker = |at| solid(Collider::capsule(0.5, 2.0), at).orient_to_attractor(true);
        let on_slope = world.put(walker([2.0, 6.0, 0.0]));
        // This one starts with the surface's velocity, ω r = 0.2 × 11 m/s, and is carried 1 rad in
        // 5 s.
        let on_globe = world.put(
            walker([100.0, 11.0, 0.0]).velocity(-2.2 * Vec3::X).angular_velocity(0.2 * Vec3::Z),
        );
        world.run(5.0);
        near3(world.get(on_slope).position, [2.0, 6.0, 0.0], 0.01);
        near3(
            world.get(on_globe).position,
            [100.0 - 11.0 * 1.0_f32.sin(), 11.0 * 1.0_f32.cos(), 0.0],
            0.05,
        );
    }
}
