//! Fast bodies.

use crate::meshes::{SLICK, every_shape, floor_mesh};
use crate::support::*;

const SPEED: f32 = 900.0;

/// Of 5 cm, from above.
fn bullet(shape: Collider, x: f32) -> Body {
    solid(shape, [x, 40.0 + 0.37 * x, 0.0])
        .scale(Vec3::splat(0.05))
        .mass(0.01)
        .velocity([0.0, -SPEED, 0.0])
        .collision_detection(CollisionDetection::ContinuousDynamic)
}

fn plate(material: Material) -> Collider {
    Collider::cuboid([200.0, 0.02, 200.0]).material(material)
}

#[test]
fn no_shape_passes_a_wall_however_it_spins() {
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
            let mut least = [f32::MAX; 40];
            for _ in 0..20 {
                world.step().unwrap();
                let level = world.get(wall).position.y;
                least
                    .iter_mut()
                    .zip(world.states(&shots).unwrap())
                    .for_each(|(least, state)| *least = least.min(state.position.y - level));
            }
            assert!(least.iter().all(|&least| (0.0..0.5).contains(&least)), "{least:?}");
            assert!(
                world.summary().unwrap().kinetic_energy
                    < 40.0 * 0.5 * 0.01 * f64::from(SPEED * SPEED)
            );
        }
    }
}

#[test]
fn a_bullet_bounces_by_its_material() {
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
fn a_bullet_hands_on_its_momentum_and_stays_on_its_side() {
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
            let common = (mass * speed - 0.01 * SPEED) / (mass + 0.01);
            near(0.01 * shot.velocity.y + mass * target.velocity.y, common * (mass + 0.01), 1e-3);
            near(shot.velocity.y, common, 3.0);
            assert!(shot.position.y > target.position.y);
        }
    }
}

#[test]
fn a_near_miss_flies_on_and_a_trigger_reports_it() {
    for mut world in worlds(space()) {
        let zone =
            world.put(Body::fixed().at([0.0, 20.0, 0.0]).collider(plate(SLICK).trigger(true)));
        world.put(Body::fixed().at([0.0, -50.0, 0.0]).collider(plate(SLICK)));
        world.put(Body::fixed().at([0.0, -50.1, 0.0]).collider(plate(SLICK).trigger(true)));
        // It starts a step 1 cm above this block's corner, and passes 3 mm from it.
        world.put(Body::fixed().at([0.528, 9.49, 0.0]).collider(Collider::cuboid(Vec3::ONE)));
        let shot = world.put(bullet(Collider::sphere(0.5), 0.0).events(true));
        world.run(4.0 * DT);
        assert_eq!(world.get(shot).velocity, vec3(0.0, -SPEED, 0.0));
        near(world.get(shot).position.y, -20.0, 1e-3);
        world.run(0.2);
        let events =
            world.take_events().unwrap().into_iter().filter(|event| event.contact.is_none());
        let told: Vec<_> =
            events.map(|event| (event.step, event.kind, event.other)).take(3).collect();
        assert_eq!(
            told[..2],
            [(2, EventKind::TriggerEnter, Some(zone)), (3, EventKind::TriggerExit, Some(zone))]
        );
        assert!(told[2..].iter().all(|own| own.1 != EventKind::TriggerEnter));
    }
}

#[test]
fn a_fast_slide_is_not_held_up() {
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
fn free_flight_is_left_alone() {
    for mut world in worlds(space()) {
        world.put(Body::fixed().attractor(Attractor::new(800.0)));
        let moon =
            bullet(Collider::sphere(0.2), 0.0).at([2.0, 0.0, 0.0]).velocity([0.0, 20.0, 0.0]);
        let moon = world.put(moon);
        world.run(2.0);
        near(world.get(moon).position.length(), 2.0, 0.05);
    }
}

#[test]
fn a_struck_body_is_not_run_over() {
    for mut world in worlds(space()) {
        let ram = world.put(
            solid(Collider::cuboid([0.5; 3]), [-2.0, 0.0, 0.0])
                .mass(100.0)
                .velocity([20.0, 0.0, 0.0]),
        );
        let pea = bullet(Collider::sphere(0.5), 0.0).at(Vec3::ZERO).velocity(Vec3::ZERO);
        let pea = world.put(pea.collision_detection(CollisionDetection::Continuous));
        world.run(0.5);
        assert!(world.get(pea).position.x > world.get(ram).position.x + 0.25);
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
