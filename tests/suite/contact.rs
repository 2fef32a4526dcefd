//! Checks contact response, friction and restitution against closed-form results.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};

use crate::support::*;

fn shapes() -> [Collider; 3] {
    [Collider::cuboid(Vec3::ONE), Collider::sphere(0.5), Collider::capsule(0.5, 2.0)]
}

#[test]
fn every_shape_comes_to_rest_on_the_ground() {
    for mut world in worlds(earth()) {
        world.put(ground());
        let lying = |k: usize| {
            solid(shapes()[k].clone(), [4.0 * k as f32, 1.0, 0.0])
                .rotation(Quat::from_rotation_z(FRAC_PI_2))
        };
        let bodies = world.add_bodies((0..3).map(lying)).unwrap();
        world.run(1.5);
        for state in world.states(&bodies).unwrap() {
            near(state.position.y, 0.5, 0.001);
            near3(state.velocity, Vec3::ZERO, 0.002);
        }
        assert_eq!(world.summary().unwrap().contacts, 3);
    }
}

#[test]
fn every_shape_pair_conserves_momentum_in_an_inelastic_collision() {
    for mut world in worlds(space()) {
        let mut bodies = Vec::new();
        for k in 0..9 {
            let z = 5.0 * k as f32;
            bodies.push(world.put(
                solid(shapes()[k / 3].clone(), [0.0, 0.0, z]).velocity([4.0, 0.0, 0.0]).mass(3.0),
            ));
            bodies.push(world.put(solid(shapes()[k % 3].clone(), [2.0, 0.0, z])));
        }
        world.run(0.6);
        // Both move on at m₁ v₁ / (m₁ + m₂) = 3 × 4 / 4 m/s.
        for state in world.states(&bodies).unwrap() {
            near3(state.velocity, [3.0, 0.0, 0.0], 0.02);
        }
    }
}

#[test]
fn a_glancing_collision_conserves_linear_and_angular_momentum() {
    for mut world in worlds(space()) {
        let rotation = Quat::from_scaled_axis(vec3(0.2, 0.3, 0.5));
        let a = world
            .put(cube([-2.0, 0.4, 0.1]).rotation(rotation).velocity([4.0, 0.0, 0.0]).mass(5.0));
        let b = world.put(cube([0.0; 3]));
        // Per unit mass, about the origin: r × v + (I / m) ω, with I / m = 1/6 for a unit cube.
        let angular_momentum =
            |s: BodyState| s.position.cross(s.velocity) + s.angular_velocity / 6.0;
        let before = 5.0 * angular_momentum(world.get(a));
        world.run(1.0);
        let (a, b) = (world.get(a), world.get(b));
        assert!(b.velocity.length() > 1.0);
        near3(5.0 * a.velocity + b.velocity, [20.0, 0.0, 0.0], 1e-3);
        near3(5.0 * angular_momentum(a) + angular_momentum(b), before, 0.03 * before.length());
    }
}

#[test]
fn an_edge_edge_contact_supports_a_box() {
    for mut world in worlds(earth()) {
        world.put(
            Body::fixed()
                .rotation(Quat::from_rotation_x(FRAC_PI_4))
                .collider(Collider::cuboid([8.0, 1.0, 1.0])),
        );
        let bar = solid(Collider::cuboid([1.0, 1.0, 8.0]), [0.0, 2.0, 0.0])
            .rotation(Quat::from_rotation_z(FRAC_PI_4));
        let bar = world.put(bar.freeze_rotation(Axes::ALL));
        world.run(1.0);
        // Each bar's edge is √2 / 2 from its axis.
        near(world.get(bar).position.y, SQRT_2, 0.002);
    }
}

#[test]
fn friction_holds_below_the_friction_angle_and_slides_above_it() {
    for mut world in worlds(slope(25.0)) {
        world.put(ground_of(Material::new(1.0, 0.0).friction_combine(Combine::Min)));
        let slab = |friction, z| {
            solid(
                Collider::cuboid([2.0, 1.0, 2.0]).material(Material::new(friction, 0.0)),
                [0.0, 0.5, z],
            )
        };
        // tan 25° ≈ 0.47 lies between the two coefficients. A sliding slab has a = g (sin θ − μ cos
        // θ).
        let (held, sliding) = (world.put(slab(0.5, 0.0)), world.put(slab(0.3, 5.0)));
        world.run(1.5);
        near(world.get(held).position.x, 0.0, 0.002);
        let (sin, cos) = 25.0_f32.to_radians().sin_cos();
        near3(world.get(sliding).velocity, [1.5 * G * (sin - 0.3 * cos), 0.0, 0.0], 0.02);
    }
}

#[test]
fn a_sphere_rolls_down_a_slope_without_slipping() {
    for mut world in worlds(slope(10.0)) {
        world.put(ground());
        let body = world.put(ball([0.0, 0.5, 0.0]));
        world.run(1.5);
        // A solid sphere has I = 2/5 m r², so a = 5/7 g sin θ, and ω = v / r.
        let speed = 5.0 / 7.0 * G * 10.0_f32.to_radians().sin() * 1.5;
        near(world.get(body).velocity.x, speed, 0.01 * speed);
        near(world.get(body).angular_velocity.z, -2.0 * speed, 0.02 * speed);
    }
}

#[test]
fn rebound_height_scales_with_the_square_of_restitution() {
    for mut world in worlds(earth()) {
        world.put(ground_of(Material::new(0.6, 0.0).bounce_combine(Combine::Max)));
        let dropped = |e: f32| {
            solid(Collider::sphere(0.5).material(Material::new(0.6, e)), [10.0 * e, 2.5, 0.0])
        };
        let bodies = world.add_bodies([0.6, 1.0].map(dropped)).unwrap();
        world.run(0.7);
        let mut peaks = [0.0_f32; 2];
        for _ in 0..45 {
            world.step().unwrap();
            peaks = [0, 1].map(|k| peaks[k].max(world.get(bodies[k]).position.y - 0.5));
        }
        // A drop from 2 m rebounds to 2 e².
        near(peaks[0], 2.0 * 0.36, 0.04);
        near(peaks[1], 2.0, 0.02);
    }
}

#[test]
fn speculative_contacts_stop_a_fast_body_and_let_a_near_miss_pass() {
    for mut world in worlds(space()) {
        world.put(Body::fixed().collider(Collider::cuboid([2.0, 0.1, 2.0])));
        let hit = world.put(ball([0.0, 3.0, 0.0]).velocity([0.0, -25.0, 0.0]));
        let miss = world.put(ball([1.7, 3.0, 0.0]).velocity([0.0, -25.0, 0.0]));
        for _ in 0..15 {
            world.step().unwrap();
            assert!(world.get(hit).position.y > 0.545);
        }
        near3(world.get(miss).velocity, [0.0, -25.0, 0.0], 1e-3);
    }
}

#[test]
fn coincident_bodies_separate_without_exploding() {
    for mut world in worlds(space()) {
        let bodies = world
            .add_bodies(
                (0..12).map(|k| if k % 2 == 0 { cube(Vec3::ZERO) } else { ball(Vec3::ZERO) }),
            )
            .unwrap();
        world.run(3.0);
        let max_speed = world
            .states(&bodies)
            .unwrap()
            .iter()
            .map(|state| state.velocity.length())
            .fold(0.0, f32::max);
        assert!(max_speed < 12.0 && world.summary().unwrap().max_penetration < 0.01, "{max_speed}");
    }
}
