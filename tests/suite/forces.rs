//! Checks forces, mass properties and materials against closed-form results.

use std::f32::consts::FRAC_PI_2;

use crate::support::*;

const MODES: [ForceMode; 4] =
    [ForceMode::Force, ForceMode::Acceleration, ForceMode::Impulse, ForceMode::VelocityChange];

#[test]
fn each_force_mode_acts_once_and_in_its_unit() {
    for mut world in worlds(space()) {
        // A unit cube of 3 kg has a moment of inertia of m / 6 = 0.5 kg·m².
        let bodies =
            world.add_bodies((0..4).map(|k| cube([5.0 * k as f32, 0.0, 0.0]).mass(3.0))).unwrap();
        for (&body, mode) in bodies.iter().zip(MODES) {
            world
                .body(body)
                .unwrap()
                .add_force([0.0, 6.0, 0.0], mode)
                .unwrap()
                .add_torque([0.0, 0.0, 2.0], mode)
                .unwrap();
        }
        assert_eq!(world.get(bodies[2]).velocity.y, 2.0);
        world.run(3.0 * DT);
        // In the order of `MODES`, Δv is F h / m, F h, F / m and F. Δω is alike, with I for m.
        let expected = [(2.0 * DT, 4.0 * DT), (6.0 * DT, 2.0 * DT), (2.0, 4.0), (6.0, 2.0)];
        for (state, (speed, angular_speed)) in world.states(&bodies).unwrap().iter().zip(expected) {
            near3(state.velocity, [0.0, speed, 0.0], 1e-5);
            near3(state.angular_velocity, [0.0, 0.0, angular_speed], 1e-5);
        }
    }
}

#[test]
fn forces_act_in_local_axes_and_at_points() {
    let rotation = Quat::from_rotation_y(FRAC_PI_2);
    for mut world in worlds(space()) {
        let local = world.put(cube([0.0; 3]).rotation(rotation));
        let struck = world.put(cube([0.0, 9.0, 0.0]));
        let constant_force = ConstantForce::default()
            .relative_force([0.0, 0.0, 4.0])
            .force([0.0, 2.0, 0.0])
            .relative_torque([0.0, 0.0, 0.5]);
        let rocket =
            world.put(cube([0.0, 0.0, 9.0]).rotation(rotation).constant_force(constant_force));
        let kinematic = world.put(Body::kinematic());
        let impulse = ForceMode::Impulse;
        world
            .body(local)
            .unwrap()
            .add_relative_force(Vec3::Z, impulse)
            .unwrap()
            .add_relative_torque(Vec3::X, impulse)
            .unwrap();
        world
            .body(struck)
            .unwrap()
            .add_force_at_position(Vec3::X, [0.0, 9.5, 0.0], impulse)
            .unwrap();
        world.body(kinematic).unwrap().add_force(Vec3::X, impulse).unwrap();
        world.run(0.5);
        // The rotation takes local Z to world X, and local X to world −Z. A cube has I⁻¹ = 6.
        near3(world.get(local).velocity, Vec3::X, 1e-5);
        near3(world.get(local).angular_velocity, -6.0 * Vec3::Z, 1e-4);
        near3(world.get(struck).angular_velocity, -3.0 * Vec3::Z, 1e-4);
        near3(world.get(rocket).velocity, [2.0, 1.0, 0.0], 1e-4);
        near3(world.get(rocket).angular_velocity, [1.5, 0.0, 0.0], 1e-4);
        assert_eq!(world.get(kinematic).velocity, Vec3::ZERO);
    }
}

#[test]
fn a_compound_has_the_mass_and_inertia_of_its_parts() {
    let dumbbell = Body::dynamic()
        .density(1000.0)
        .scale([2.0; 3])
        .collider(Collider::cuboid([0.5; 3]).at([-0.5, 0.0, 0.0]))
        .collider(
            Collider::cuboid([1.5, 0.5, 0.5])
                .at([0.5, 0.0, 0.0])
                .rotation(Quat::from_rotation_z(FRAC_PI_2)),
        )
        .collider(Collider::sphere(9.0).trigger(true));
    // The parts are 1 t at x = −1 and 3 t at x = 1, so the centre of mass is at x = 0.5. By the
    // parallel axis theorem, each adds m ((w² + h²) / 12 + d²). The trigger has no mass.
    let inertia_z = 1000.0 * (2.0 / 12.0 + 1.5 * 1.5) + 3000.0 * (10.0 / 12.0 + 0.5 * 0.5);
    for mut world in worlds(space()) {
        let body = world.put(dumbbell.clone());
        world
            .body(body)
            .unwrap()
            .add_force_at_position([0.0, 4000.0, 0.0], [1.5, 0.0, 0.0], ForceMode::Impulse)
            .unwrap();
        near3(world.get(body).velocity, Vec3::Y, 1e-5);
        near3(world.get(body).angular_velocity, [0.0, 0.0, 4000.0 / inertia_z], 1e-5);
    }
}

#[test]
fn a_body_rotates_about_a_custom_center_of_mass_with_a_custom_inertia() {
    for mut world in worlds(space()) {
        let body = cube([0.0; 3])
            .center_of_mass(Vec3::X)
            .inertia([2.0, 3.0, 4.0], Quat::from_rotation_x(FRAC_PI_2));
        let body = world.put(body);
        world
            .body(body)
            .unwrap()
            .add_torque([0.0, 0.0, 3.0 * FRAC_PI_2], ForceMode::Impulse)
            .unwrap();
        // The moment about world Z is 3, so the origin makes a quarter turn about (1, 0, 0) in 1 s.
        world.run(1.0);
        near3(world.get(body).position, [1.0, -1.0, 0.0], 1e-3);
    }
}

#[test]
fn thin_rods_gain_no_energy_as_they_land() {
    for mut world in worlds(earth()) {
        world.put(ground());
        for k in 0..32 {
            let shape =
                [Collider::cuboid([0.01, 1.0, 0.01]), Collider::capsule(0.005, 3.0)][k % 2].clone();
            let rotation =
                Quat::from_scaled_axis(vec3(k as f32, 0.7 * k as f32, 2.0).map(f32::sin));
            world.put(solid(shape, [5.0 * k as f32 - 80.0, 2.0, 0.0]).rotation(rotation));
        }
        for _ in 0..10 {
            world.run(0.2);
            // The bound is the initial potential energy, 32 m g h.
            assert!(world.summary().unwrap().kinetic_energy < f64::from(32.0 * G * 2.0));
        }
    }
}

#[test]
fn the_higher_priority_combine_mode_decides_friction_and_restitution() {
    // Each mode, with what it makes of the ground's 0.8 and the body's 0.2.
    let modes = [
        (Combine::Average, 0.5),
        (Combine::Min, 0.2),
        (Combine::Multiply, 0.16),
        (Combine::Max, 0.8),
    ];
    for mut world in worlds(earth()) {
        world.put(ground_of(Material::new(0.8, 0.8)));
        let mut bodies = Vec::new();
        for (k, (mode, _)) in modes.into_iter().enumerate() {
            let (material, z) = (
                Material::new(0.2, 0.2).friction_combine(mode).bounce_combine(mode),
                5.0 * k as f32,
            );
            let slider =
                solid(Collider::cuboid([3.0, 0.5, 3.0]).material(material), [0.0, 0.25, z]);
            let bouncer =
                solid(Collider::sphere(0.5).material(material), [-9.0, 1.0, z]).use_gravity(false);
            bodies.push((
                world.put(slider.velocity([10.0, 0.0, 0.0])),
                world.put(bouncer.velocity([0.0, -5.0, 0.0])),
            ));
        }
        world.run(0.5);
        for ((slider, bouncer), (_, combined)) in bodies.into_iter().zip(modes) {
            // Sliding loses μ g t of speed, and a bounce keeps the fraction e.
            near((10.0 - world.get(slider).velocity.x) / (0.5 * G), combined, 0.01);
            near(world.get(bouncer).velocity.y / 5.0, combined, 0.01);
        }
    }
}

#[test]
fn static_and_anisotropic_friction_decide_whether_a_slab_slides() {
    let (sin, cos) = 20.0_f32.to_radians().sin_cos();
    let slab = |material: Material, z: f32| {
        solid(
            Collider::cuboid([2.0, 0.5, 2.0]).material(material.friction_combine(Combine::Min)),
            [0.0, 0.25, z],
        )
    };
    let (sticky, ski) = (
        Material::default().friction(0.6, 0.1),
        Material::default().friction_along(Vec3::X, 0.1, 0.1),
    );
    for mut world in worlds(slope(20.0)) {
        world.put(ground());
        // tan 20° ≈ 0.36, so μ = 0.6 holds a slab. With μ = 0.1 it has a = g (sin θ − μ cos θ).
        let held = [slab(sticky, 0.0), slab(ski, 5.0).rotation(Quat::from_rotation_y(FRAC_PI_2))]
            .map(|body| world.put(body));
        let sliding =
            [slab(sticky, 10.0), slab(ski, 15.0)].map(|body| world.put(body.velocity(Vec3::X)));
        world.run(1.0);
        held.into_iter().for_each(|body| near(world.get(body).position.x, 0.0, 0.002));
        sliding
            .into_iter()
            .for_each(|body| near(world.get(body).velocity.x, 1.0 + G * (sin - 0.1 * cos), 0.02));
    }
}

#[test]
fn reducing_mass_does_not_launch_a_body_by_its_warm_start() {
    for mut world in worlds(earth()) {
        world.put(ground());
        let bodies =
            world.add_bodies([0.5, 1.5].map(|y| cube([0.0, y, 0.0]).mass(5000.0))).unwrap();
        world.run(0.5);
        bodies.iter().for_each(|&body| _ = world.body(body).unwrap().set_mass(1.0).unwrap());
        world.run(2.0 * DT);
        near3(world.get(bodies[1]).velocity, Vec3::ZERO, 0.03);
    }
}
