//! Water with edges, and the drag of air.

use std::f32::consts::PI;

use crate::support::*;

#[test]
fn each_pool_has_its_own_level_density_and_current() {
    let pools = [
        Pool::new([-3.0, 0.0, -3.0], [3.0, 2.0, 3.0]),
        Pool::new([-3.0, 4.0, -3.0], [3.0, 6.0, 3.0]).density(1250.0).model(WaterModel::Marine),
        Pool::new([10.0, -12.0, -3.0], [90.0, -4.0, 3.0]).current([1.0, 0.0, 0.0]),
    ];
    for mut world in worlds(earth().water(Water::at(-5.0)).pools(pools)) {
        // Where a slab of a quarter of water's density is let go, and where it comes to rest.
        let places = [(0.0, 2.3, 2.25), (0.0, 6.32, 6.3), (6.5, -4.7, -4.75), (14.0, -3.7, -3.75)];
        let slabs = places.map(|(x, y, _)| world.put(block([2.0, 1.0, 2.0], [x, y, 0.0], 1000.0)));
        world.run(7.0);
        for (slab, (.., height)) in slabs.into_iter().zip(places) {
            near(world.get(slab).position.y, height, 0.005);
        }
        near3(world.get(slabs[3]).velocity, [1.0, 0.0, 0.0], 0.1);
        let heights = [[0.0, 3.0, 0.0], [0.0, 5.0, 0.0], [0.0, 9.0, 0.0], [5.0, 1.0, 0.0]]
            .map(|point| world.water_height(point));
        assert_eq!(heights, [2.0, 6.0, 6.0, -5.0].map(Some));
    }
}

#[test]
fn a_body_rises_out_of_a_pool_that_other_water_covers() {
    let pool =
        |x: f32, floor: f32, top: f32| Pool::new([x - 3.0, floor, -3.0], [x + 3.0, top, 3.0]);
    let pools = [pool(0.0, -5.0, -2.0), pool(10.0, -1.0, 1.0), pool(10.0, 1.0, 3.0)];
    for mut world in worlds(earth().water(Water::at(0.0)).pools(pools)) {
        let starts = [[0.0, -3.0, 0.0], [10.0, 0.0, 0.0]];
        let slabs = starts.map(|start| world.put(block([2.0, 1.0, 2.0], start, 2000.0)));
        world.run(8.0);
        for (k, surface) in [0.0, 3.0].into_iter().enumerate() {
            near(world.get(slabs[k]).position.y, surface, 0.01);
            assert_eq!(world.water_height(starts[k]), Some(surface));
        }
    }
}

#[test]
fn a_beam_across_two_waters_is_lifted_by_each() {
    let brine = Pool::new([0.0, -9.0, -5.0], [9.0, 0.0, 5.0]).density(1200.0).drag(0.0);
    for mut world in worlds(earth().water(Water::at(0.0).drag(0.0)).pools([brine])) {
        let beam = world.put(block([4.0, 0.5, 0.5], [0.0, -4.0, 0.0], 1000.0).angular_drag(0.0));
        world.step().unwrap();
        // The half in brine gets 100 kg of extra lift, 1 m from the middle.
        let (state, impulse) = (world.get(beam), 100.0 * G / 60.0);
        near(state.velocity.y, impulse / 1000.0, 1e-4);
        near(state.angular_velocity.z, impulse / (1000.0 * 16.25 / 12.0), 1e-4);
    }
}

#[test]
fn cubes_in_line_shelter_each_other_from_the_wind_but_not_their_mast() {
    let cube_at = |x: f32| Collider::cuboid([2.0; 3]).at([x, 0.0, 0.0]);
    let mast = Collider::cuboid([0.1, 10.0, 0.1]).at([0.0, 6.0, 0.0]);
    let shapes = [cube_at(-2.0), cube_at(0.0), cube_at(2.0), mast];
    let body = shapes.into_iter().fold(Body::dynamic(), Body::collider).mass(1e4);
    for mut world in worlds(earth().air(Air::default().velocity([20.0, 0.0, 0.0]))) {
        let body = world.put(body.clone().use_gravity(false));
        world.step().unwrap();
        let force = 0.5 * 1.225 * 1.05 * (4.0 + 1.0) * 400.0;
        near(1e4 * 60.0 * world.get(body).velocity.x, force, 0.03 * force);
    }
}

#[test]
fn a_beam_across_the_edge_of_a_pool_is_half_wet() {
    for mut world in worlds(earth().pools([Pool::new([0.0, -5.0, -5.0], [9.0, 0.0, 5.0])])) {
        let beam = world.put(
            Body::kinematic().at([0.0, -1.0, 0.0]).collider(Collider::cuboid([4.0, 0.3, 0.3])),
        );
        world.step().unwrap();
        near(world.wetness(&[beam]).unwrap()[0].share, 0.5, 1e-4);
        assert_eq!(world.water_height([-1.0, 0.0, 0.0]), None);
    }
}

/// v = v∞ tanh(g t / v∞), where v∞² = 2 m g / (ρ C A).
#[test]
fn air_slows_a_fall_however_light_the_body() {
    for mut world in worlds(earth().air(Air::default())) {
        let masses = [2.7e-3, 1e-6];
        let balls = masses.map(|mass| {
            world.put(solid(Collider::sphere(0.02), [mass * 1e3, 0.0, 0.0]).mass(mass))
        });
        world.run(1.0);
        for (ball, mass) in balls.into_iter().zip(masses) {
            let terminal = (2.0 * mass * G / (1.225 * 0.47 * PI * 4e-4)).sqrt();
            near(-world.get(ball).velocity.y, terminal * (G / terminal).tanh(), 0.015 * terminal);
        }
    }
}

#[test]
fn wind_acts_on_what_is_above_the_water() {
    let wind = Air::default().velocity([15.0, 0.0, 0.0]);
    for mut world in worlds(marine().sleep(true).air(wind)) {
        let light = world.put(cube([0.0, 0.45, 0.0]).density(50.0).freeze_rotation(Axes::ALL));
        let sunken = world.put(cube([0.0, -5.0, 9.0]).density(1000.0));
        world.run(6.0);
        // The dry 0.95 m² in air balance the wet 0.05 m² in water. The bottom's friction adds a tenth.
        let ratio = (1.225 * 0.95 / (1000.0 * 0.055_f32)).sqrt();
        near(world.get(light).velocity.x, 15.0 * ratio / (1.0 + ratio), 0.03);
        near3(world.get(sunken).velocity, Vec3::ZERO, 1e-3);
    }
}

/// A mast's drag, times its height, against the weight times the metacentric height.
#[test]
fn wind_on_a_mast_heels_a_boat_whose_hull_is_a_displacement() {
    let hull = Collider::cuboid([3.0, 1.0, 6.0]);
    let sail = Collider::cuboid([0.1, 4.0, 2.0]).at([0.0, 3.0, 0.0]);
    let boat = solid(sail, Vec3::ZERO).mass(9000.0).center_of_mass(Vec3::ZERO).displacement(hull);
    let boat =
        boat.inertia([3e4, 3e4, 8e3], Quat::IDENTITY).angular_drag(3.0).freeze_position(Axes::X);
    for mut world in
        worlds(earth().water(Water::at(0.0)).air(Air::default().velocity([10.0, 0.0, 0.0])))
    {
        let boat = world.put(boat.clone());
        world.run(5.0);
        let heel = 0.5 * 1.225 * 1.05 * 8.0 * 100.0 * 3.0 / (9000.0 * G * (1.5 - 0.25));
        near(-world.get(boat).rotation.to_scaled_axis().z, heel, 0.03 * heel);
    }
}
