//! Water with edges, and the drag of air.

use std::f32::consts::PI;

use crate::support::*;

#[test]
fn each_pool_has_its_own_level_density_and_current() {
    let pools = [
        Pool::new([-3.0, 0.0, -3.0], [3.0, 2.0, 3.0]),
        Pool::new([-3.0, 4.0, -3.0], [3.0, 6.0, 3.0]).density(1250.0).model(WaterModel::Marine),
        // This one is a dry dock: the sea around it stands higher.
        Pool::new([10.0, -12.0, -3.0], [90.0, -9.0, 3.0]).current([1.0, 0.0, 0.0]),
    ];
    for mut world in worlds(earth().water(Water::at(-5.0)).pools(pools)) {
        // Where a slab of a quarter of water's density is let go, and where it comes to rest.
        let places = [(0.0, 2.3, 2.25), (0.0, 6.32, 6.3), (6.5, -4.7, -4.75), (14.0, -8.7, -8.75)];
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
