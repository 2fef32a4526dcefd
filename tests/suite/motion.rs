//! Checks free flight, damping, axis locks, gyroscopic motion and attractors against closed-form
//! results.

use std::f32::consts::TAU;

use crate::support::*;

#[test]
fn a_thrown_body_follows_a_parabola() {
    for mut world in worlds(earth()) {
        let body = world.put(cube([0.0; 3]).velocity([3.0, 5.0, 0.0]).mass(40.0));
        world.run(1.0);
        near3(world.get(body).velocity, [3.0, 5.0 - G, 0.0], 1e-3);
        // Semi-implicit Euler falls g t h / 2 further than the parabola, for a substep h = DT / 4.
        near3(world.get(body).position, [3.0, 5.0 - G / 2.0 - G * DT / 8.0, 0.0], 1e-3);
    }
}

#[test]
fn drag_decays_exponentially() {
    for mut world in worlds(earth()) {
        let weightless = |x: f32| cube([x, 0.0, 0.0]).use_gravity(false);
        let slowed = world.put(weightless(0.0).velocity([0.0, 0.0, 4.0]).drag(1.5));
        let stopped = world.put(weightless(5.0).velocity([0.0, 0.0, 4.0]).drag(f32::INFINITY));
        let spinning =
            world.put(weightless(10.0).angular_velocity([0.0, 5.0, 0.0]).angular_drag(0.7));
        world.run(1.0);
        near3(world.get(slowed).velocity, [0.0, 0.0, 4.0 * (-1.5_f32).exp()], 1e-3);
        assert_eq!(world.get(stopped).position, vec3(5.0, 0.0, 0.0));
        near(world.get(spinning).angular_velocity.y, 5.0 * (-0.7_f32).exp(), 1e-3);
    }
}

#[test]
fn frozen_axes_are_in_world_space() {
    for mut world in worlds(earth()) {
        let push = ConstantForce::default().force([1.0; 3]).torque([0.1; 3]);
        let tilted = cube([0.0; 3])
            .rotation(Quat::from_scaled_axis(vec3(0.3, 0.5, 0.7)))
            .constant_force(push);
        let body = world.put(tilted.freeze_position(Axes::Y).freeze_rotation(Axes::X | Axes::Z));
        world.run(1.0);
        near3(world.get(body).velocity, [1.0, 0.0, 1.0], 1e-3);
        near3(world.get(body).angular_velocity, [0.0, 0.6, 0.0], 1e-3);
    }
}

#[test]
fn a_box_spun_about_its_intermediate_axis_flips_and_conserves_angular_momentum() {
    // A box has I = m (b² + c²) / 12 about each axis, for its two other sides b and c.
    let moments = vec3(20.0, 17.0, 5.0) / 12.0;
    let momentum =
        |s: BodyState| s.rotation * (moments * (s.rotation.inverse() * s.angular_velocity));
    for mut world in worlds(space()) {
        let body = world.put(
            solid(Collider::cuboid([1.0, 2.0, 4.0]), [0.0; 3]).angular_velocity([0.05, 5.0, 0.05]),
        );
        let (start, energy) = (momentum(world.get(body)), world.summary().unwrap().kinetic_energy);
        let mut min_up_y = 1.0_f32;
        for _ in 0..20 {
            world.run(0.25);
            near3(momentum(world.get(body)), start, 0.01 * start.length());
            min_up_y = min_up_y.min((world.get(body).rotation * Vec3::Y).y);
        }
        assert!(min_up_y < -0.8, "the middle axis only got to {min_up_y}");
        assert!(world.summary().unwrap().kinetic_energy <= energy * 1.0001);
    }
}

#[test]
fn an_orbit_keeps_its_radius_and_keplers_period() {
    let (radius, mu) = (10.0_f32, 9.8 * 400.0);
    // A circular orbit has v = √(μ / r), where μ is the attractor's constant times its mass.
    let speed = (mu / radius).sqrt();
    for mut world in worlds(space()) {
        world.put(Body::fixed().mass(400.0).attractor(Attractor::new(9.8)));
        let moon = world.put(ball([radius, 0.0, 0.0]).velocity([0.0, 0.0, speed]).mass(7.0));
        for _ in 0..4 {
            world.run(TAU * radius / speed / 4.0);
            near(world.get(moon).position.length(), radius, 0.01 * radius);
        }
        let angle = world.steps() as f32 * DT * speed / radius;
        near3(world.get(moon).position, radius * vec3(angle.cos(), 0.0, angle.sin()), 0.02);
    }
}

#[test]
fn attractors_add_up_within_their_range() {
    for mut world in worlds(space()) {
        let uniform = |acceleration| Attractor::new(acceleration).falloff(Falloff::Constant);
        world.put(Body::fixed().attractor(uniform(2.0).center([1e4, 0.0, 0.0])));
        world.put(Body::fixed().at([0.0, 1e4, 0.0]).attractor(uniform(3.0)));
        world.put(Body::fixed().at([0.0, 0.0, 50.0]).attractor(uniform(9.0).range(40.0)));
        let body = world.put(ball([0.0; 3]));
        world.run(0.5);
        near3(world.get(body).velocity, [1.0, 1.5, 0.0], 1e-3);
    }
}
