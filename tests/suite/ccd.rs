//! Tests continuous collision detection (CCD): fast bodies must not tunnel, and must not be slowed
//! by what they do not hit.

use crate::meshes::{SLICK, every_shape, floor_mesh};
use crate::support::*;

/// A bullet's speed in m/s. It travels 15 m in a step.
const SPEED: f32 = 900.0;

/// A 10 g bullet, scaled to 5 cm and fired straight down. Its starting height depends on `x`, so
/// that bullets arrive at different fractions of a step.
fn bullet(shape: Collider, x: f32) -> Body {
    solid(shape, [x, 40.0 + 0.37 * x, 0.0])
        .scale(Vec3::splat(0.05))
        .mass(0.01)
        .velocity([0.0, -SPEED, 0.0])
        .collision_detection(CollisionDetection::ContinuousDynamic)
}

/// A horizontal plate, 2 cm thick.
fn plate(material: Material) -> Collider {
    Collider::cuboid([200.0, 0.02, 200.0]).material(material)
}

#[test]
fn no_shape_tunnels_through_a_thin_wall_even_when_spinning() {
    let rod = Collider::capsule(0.3, 8.0).at([3.0, 1.0, 0.0]);
    let mesh = Collider::mesh(&floor_mesh(20, 4000.0));
    for wall in [
        Body::fixed().collider(plate(SLICK).scale([20.0, 1.0, 20.0])),
        Body::kinematic().velocity([0.0, 30.0, 0.0]).collider(mesh),
    ] {
        for mut world in worlds(space()) {
            let wall = world.put(wall.clone());
            let shot = |k: usize| {
                let body = bullet(every_shape()[k % 5].clone(), k as f32)
                    .collision_detection(CollisionDetection::Continuous);
                let body = body.angular_velocity(vec3(3.0, 1.0, -2.0) * (k / 5) as f32 * 20.0);
                if k % 3 == 2 { body.collider(rod.clone()) } else { body }
            };
            let shots = world.add_bodies((0..40).map(shot)).unwrap();
            let mut min_heights = [f32::MAX; 40];
            for _ in 0..20 {
                world.step().unwrap();
                let wall_y = world.get(wall).position.y;
                min_heights
                    .iter_mut()
                    .zip(world.states(&shots).unwrap())
                    .for_each(|(height, state)| *height = height.min(state.position.y - wall_y));
            }
            assert!(
                min_heights.iter().all(|&height| (0.0..0.5).contains(&height)),
                "{min_heights:?}"
            );
            assert!(
                world.summary().unwrap().kinetic_energy
                    < 40.0 * 0.5 * 0.01 * f64::from(SPEED * SPEED)
            );
        }
    }
}

#[test]
fn a_bullet_rebounds_with_the_restitution_of_its_material() {
    let material = Material::new(0.0, 0.5);
    for mut world in worlds(space()) {
        world.put(Body::fixed().collider(plate(material)));
        let shot = |(k, shape): (usize, Collider)| {
            bullet(shape.material(material), 3.0 * k as f32).velocity([100.0, -SPEED, 0.0])
        };
        let shots = world.add_bodies(every_shape().into_iter().enumerate().map(shot)).unwrap();
        world.run(0.2);
        for state in world.states(&shots).unwrap() {
            near3(state.velocity, [100.0, 0.5 * SPEED, 0.0], 5.0);
        }
    }
}

#[test]
fn a_bullet_transfers_its_momentum_without_passing_through_its_target() {
    use CollisionDetection::*;
    for (mode, mass, speed) in
        [(Discrete, 5.0, 0.0), (Continuous, 0.02, -40.0), (ContinuousDynamic, 0.01, 500.0)]
    {
        for mut world in worlds(space()) {
            let target = solid(Collider::cuboid([1.0, 0.02, 1.0]), Vec3::ZERO)
                .mass(mass)
                .velocity([0.0, speed, 0.0]);
            let target = world.put(target.collision_detection(mode));
            let shot = world.put(bullet(Collider::sphere(0.5), 0.0));
            world.run(0.2);
            let (shot, target) = (world.get(shot), world.get(target));
            // A perfectly inelastic collision ends at (m₁ v₁ + m₂ v₂) / (m₁ + m₂).
            let common_velocity = (mass * speed - 0.01 * SPEED) / (mass + 0.01);
            near(
                0.01 * shot.velocity.y + mass * target.velocity.y,
                common_velocity * (mass + 0.01),
                1e-3,
            );
            near(shot.velocity.y, common_velocity, 3.0);
            assert!(shot.position.y > target.position.y);
        }
    }
}

#[test]
fn a_bullet_passes_a_near_miss_and_reports_only_the_triggers_it_crosses() {
    for mut world in worlds(space()) {
        let zone =
            world.put(Body::fixed().at([0.0, 20.0, 0.0]).collider(plate(SLICK).trigger(true)));
        world.put(Body::fixed().at([0.0, -50.0, 0.0]).collider(plate(SLICK)));
        // This trigger lies just behind the solid plate, so the bullet never reaches it.
        world.put(Body::fixed().at([0.0, -50.1, 0.0]).collider(plate(SLICK).trigger(true)));
        // The bullet starts a step 1 cm above this block's corner, and passes 3 mm from it.
        world.put(Body::fixed().at([0.528, 9.49, 0.0]).collider(Collider::cuboid(Vec3::ONE)));
        let shot = world.put(bullet(Collider::sphere(0.5), 0.0).events(true));
        world.run(4.0 * DT);
        assert_eq!(world.get(shot).velocity, vec3(0.0, -SPEED, 0.0));
        near(world.get(shot).position.y, -20.0, 1e-3);
        world.run(0.2);
        let events =
            world.take_events().unwrap().into_iter().filter(|event| event.contact.is_none());
        let first_events: Vec<_> =
            events.map(|event| (event.step, event.kind, event.other)).take(3).collect();
        assert_eq!(
            first_events[..2],
            [(2, EventKind::TriggerEnter, Some(zone)), (3, EventKind::TriggerExit, Some(zone))]
        );
        assert!(first_events[2..].iter().all(|event| event.1 != EventKind::TriggerEnter));
    }
}

#[test]
fn ccd_does_not_slow_a_body_that_slides_along_a_mesh() {
    for mut world in worlds(earth()) {
        world.put(Body::fixed().collider(Collider::mesh(&floor_mesh(100, 200.0)).material(SLICK)));
        let slider = |(k, shape): (usize, Collider)| {
            let body = solid(shape.material(SLICK), [-90.0, 0.5, 4.0 * k as f32])
                .velocity([150.0, 0.0, 0.0]);
            body.collision_detection(CollisionDetection::Continuous)
        };
        let sliders = world.add_bodies(every_shape().into_iter().enumerate().map(slider)).unwrap();
        world.run(1.0);
        for state in world.states(&sliders).unwrap() {
            near3(state.position.with_z(0.0), [60.0, 0.5, 0.0], 0.01);
        }
    }
}

#[test]
fn ccd_does_not_disturb_an_orbit() {
    for mut world in worlds(space()) {
        world.put(Body::fixed().attractor(Attractor::new(800.0)));
        // A circular orbit has v = √(μ / r) = √(800 / 2) = 20 m/s.
        let moon =
            bullet(Collider::sphere(0.2), 0.0).at([2.0, 0.0, 0.0]).velocity([0.0, 20.0, 0.0]);
        let moon = world.put(moon);
        world.run(2.0);
        near(world.get(moon).position.length(), 2.0, 0.05);
    }
}

#[test]
fn a_fast_heavy_body_does_not_pass_through_a_small_ccd_body() {
    for mut world in worlds(space()) {
        let ram = world.put(
            solid(Collider::cuboid([0.5; 3]), [-2.0, 0.0, 0.0])
                .mass(100.0)
                .velocity([20.0, 0.0, 0.0]),
        );
        let pellet = bullet(Collider::sphere(0.5), 0.0).at(Vec3::ZERO).velocity(Vec3::ZERO);
        let pellet = world.put(pellet.collision_detection(CollisionDetection::Continuous));
        world.run(0.5);
        assert!(world.get(pellet).position.x > world.get(ram).position.x + 0.25);
    }
}

#[test]
fn a_spinning_dumbbell_does_not_straddle_the_floor() {
    for mut world in worlds(earth()) {
        world.put(Body::fixed().collider(Collider::mesh(&floor_mesh(4, 400.0))));
        let body = bullet(Collider::sphere(0.5).at([2.0, 0.0, 0.0]), 0.0)
            .collider(Collider::sphere(0.5).at([-2.0, 0.0, 0.0]));
        let body = world.put(
            body.at([0.0, 0.5, 0.0]).velocity(Vec3::NEG_Y).angular_velocity([0.0, 0.0, 120.0]),
        );
        world.run(3.0);
        assert!(world.get(body).position.y > 0.0);
    }
}

/// A rocket sled pulls 200 g, and so covers 0.3 m in its first step.
#[test]
fn a_strong_force_moves_a_sliding_ccd_body_as_it_moves_any_other() {
    for mut world in worlds(earth()) {
        world.put(ground_of(SLICK));
        let sled = |z: f32| block([0.2; 3], [0.0, 0.1, z], 1.0);
        let plain = world.put(sled(0.0));
        let swept = world.put(sled(1.0).collision_detection(CollisionDetection::Continuous));
        for _ in 0..3 {
            for sled in [plain, swept] {
                world.body(sled).unwrap().add_force([2000.0, 0.0, 0.0], ForceMode::Force).unwrap();
            }
            world.step().unwrap();
        }
        assert!(world.get(plain).position.x > 2.5);
        near(world.get(swept).position.x, world.get(plain).position.x, 1e-3);
    }
}
