//! Tests bodies that stand on attractors and align their up axis to the surface, and bodies that
//! rest on round shapes much larger than they are.

use std::f32::consts::FRAC_PI_2;

use flotsam::glam::Vec3Swizzles;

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

/// A sphere, a lying capsule and a lying cylinder of this radius. With each comes a mask for the
/// offset from its centre, which leaves the offset from its core.
fn round_grounds(radius: f32) -> [(Collider, Vec3); 3] {
    let (along_x, across_x) = (Quat::from_rotation_z(FRAC_PI_2), vec3(0.0, 1.0, 1.0));
    [
        (Collider::sphere(radius), Vec3::ONE),
        (Collider::capsule(radius, 4.0 * radius).rotation(along_x), across_x),
        (Collider::cylinder(radius, 2.0 * radius).rotation(along_x), across_x),
    ]
}

/// The height of a point over a round ground of this radius, whose top is at the origin.
fn height_over(radius: f32, mask: Vec3, point: Vec3) -> f32 {
    let radius = f64::from(radius);
    (((point.as_dvec3() + radius * glam::DVec3::Y) * mask.as_dvec3()).length() - radius) as f32
}

#[test]
fn bodies_come_to_rest_at_their_height_on_large_round_shapes() {
    let corners = (0..8).map(|k| [4, 2, 1].map(|bit| if k & bit == 0 { -0.5 } else { 0.5 }));
    let hull = ConvexHull::new(corners).unwrap();
    let tilted = Quat::from_scaled_axis(vec3(0.17, 0.5, 0.09));
    let lying = Quat::from_rotation_x(FRAC_PI_2);
    // Each shape, with its rotation and the height of its centre at rest.
    let shapes = [
        (Collider::cuboid(Vec3::ONE), tilted, 0.5),
        (Collider::cuboid([0.05; 3]), tilted, 0.025),
        (Collider::convex(&hull).scale([2.0, 0.3, 1.0]), tilted, 0.15),
        (Collider::cylinder(0.5, 0.6), tilted, 0.3),
        (Collider::capsule(0.2, 1.5), lying, 0.2),
    ];
    for radius in [8.0, 30.0, 5000.0, 100_000.0] {
        // Each body has a ground of its own, on a layer that collides with no other.
        let layers = (0..15).flat_map(|a| (0..a).map(move |b| (a, b)));
        let settings =
            layers.fold(earth().sleep(true), |all, (a, b)| all.ignore_layers(a, b, true));
        for mut world in worlds(settings) {
            let mut bodies = Vec::new();
            for (layer, ((ground, mask), (shape, rotation, height))) in (round_grounds(radius)
                .iter())
            .flat_map(|ground| shapes.iter().map(move |shape| (ground, shape)))
            .enumerate()
            {
                let layer = layer as u32;
                world
                    .put(Body::fixed().at(-radius * Vec3::Y).collider(ground.clone()).layer(layer));
                let body = solid(shape.clone(), 2.0 * height * Vec3::Y).rotation(*rotation);
                bodies.push((world.put(body.layer(layer)), *mask, *height));
            }
            world.run(3.0);
            for (body, mask, height) in bodies {
                let state = world.get(body);
                near(height_over(radius, mask, state.position), height, 0.01 * height);
                assert!(state.asleep, "{body} is awake at a radius of {radius}");
            }
        }
    }
}

#[test]
fn a_crate_comes_to_rest_on_a_narrow_or_elliptic_cylinder() {
    for radius in [30.0, 5000.0] {
        let narrow = Collider::cylinder(radius, 2.0);
        let elliptic = Collider::cylinder(radius, radius).scale([2.0, 1.0, 1.0]);
        for ground in [narrow, elliptic] {
            for mut world in worlds(earth().sleep(true)) {
                let ground = ground.clone().rotation(Quat::from_rotation_x(FRAC_PI_2));
                world.put(Body::fixed().at(-radius * Vec3::Y).collider(ground));
                let tilted = Quat::from_scaled_axis(vec3(0.09, 0.35, 0.05));
                let body = world.put(cube([0.0, 0.6, 0.3]).rotation(tilted));
                world.run(2.5);
                near(world.get(body).position.y, 0.5, 0.003);
                assert!(world.get(body).asleep);
            }
        }
    }
}

#[test]
fn tumbling_cylinders_do_not_sink_into_a_large_planet() {
    for mut world in worlds(earth()) {
        let drums = world
            .add_bodies((0..12).map(|k| {
                let rotation = Quat::from_scaled_axis(vec3(0.7, 0.3, -0.4) * k as f32);
                solid(Collider::cylinder(0.5, 0.6), [2.0 * k as f32, 1.0, 0.0]).rotation(rotation)
            }))
            .unwrap();
        // Added last, where the other tests add it first, so that it is the pairs' other side.
        world.put(Body::fixed().at([0.0, -5000.0, 0.0]).collider(Collider::sphere(5000.0)));
        for _ in 0..30 {
            world.run(0.1);
            for state in world.states(&drums).unwrap() {
                let axis = state.rotation * Vec3::Y;
                let up = (state.position + 5000.0 * Vec3::Y).normalize();
                let reach = 0.3 * axis.dot(up).abs() + 0.5 * axis.cross(up).length();
                assert!(height_over(5000.0, Vec3::ONE, state.position) > reach - 0.005);
            }
        }
    }
}

#[test]
fn a_tower_stands_on_a_round_planet() {
    for radius in [30.0, 5000.0] {
        for mut world in worlds(space()) {
            world.put(planet(Collider::sphere(radius), -radius * Vec3::Y, G));
            let cubes = (0..6).map(|k| cube([0.01 * (k % 2) as f32, 0.5 + k as f32, 0.0]));
            let cubes = world.add_bodies(cubes).unwrap();
            world.run(3.0);
            near3(world.get(cubes[5]).position, [0.01, 5.5, 0.0], 0.005);
            near3(world.get(cubes[5]).velocity, Vec3::ZERO, 0.002);
        }
    }
}

#[test]
fn among_many_attractors_a_body_feels_just_those_in_range() {
    let scattered =
        |k: u32, scale: f32| scale * vec3(0.731, 0.317, 0.553).map(|x| (x * k as f32).fract());
    // Every tenth reaches far, and one everywhere.
    let range =
        |k: u32| if k == 7 { f32::INFINITY } else { [3.0, 9.0][usize::from(k.is_multiple_of(10))] };
    for mut world in worlds(space().substeps(1)) {
        let attractor = |k| {
            let pull = Attractor::new(1.0).falloff(Falloff::Constant).range(range(k));
            Body::fixed().at(scattered(k, 20.0)).attractor(pull)
        };
        world.add_bodies((0..300).map(attractor)).unwrap();
        let places = Vec::from_iter((1000..1050).map(|k| scattered(k, 19.0).yzx()));
        let probes = world.add_bodies(places.iter().map(|&at| Body::dynamic().at(at))).unwrap();
        world.step().unwrap();
        for (state, at) in world.states(&probes).unwrap().iter().zip(places) {
            let offsets = (0..300).map(|k| (scattered(k, 20.0) - at, range(k)));
            let pulls = offsets.filter(|(offset, range)| offset.length() <= *range);
            let acceleration: Vec3 =
                pulls.map(|(offset, _)| offset / offset.length().max(0.1)).sum();
            near3(state.velocity / DT, acceleration, 1e-4);
        }
    }
}
