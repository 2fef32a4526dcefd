//! Each setter, called in a running world, reads back and changes the motion as physics says.

use crate::support::*;

/// Adds a body, steps once, and then calls `set` on it. Its description must then equal `expected`
/// applied to the one that was added.
#[track_caller]
fn put_and_set(
    world: &mut World,
    body: Body,
    set: impl for<'a, 'b> FnOnce(&'a mut BodyMut<'b>) -> Result<&'a mut BodyMut<'b>>,
    expected: impl FnOnce(Body) -> Body,
) -> BodyHandle {
    let handle = world.put(body.clone());
    world.step().unwrap();
    set(&mut world.body(handle).unwrap()).unwrap();
    assert_eq!(world.body_description(handle).unwrap(), &expected(body));
    handle
}

/// The same for a setter that takes what the builder of its name takes.
macro_rules! set {
    ($world:ident, $body:expr, $setter:ident / $builder:ident($value:expr)) => {
        put_and_set(&mut $world, $body, |body| body.$setter($value), |body| body.$builder($value))
    };
}

/// The state of a body after an impulse at a point.
fn after_impulse(world: &mut World, body: BodyHandle, impulse: Vec3, point: Vec3) -> BodyState {
    world.body(body).unwrap().add_force_at_position(impulse, point, ForceMode::Impulse).unwrap();
    world.get(body)
}

fn after(world: &mut World, body: BodyHandle, seconds: f32) -> BodyState {
    world.run(seconds);
    world.get(body)
}

#[test]
fn pose_and_velocities() {
    for mut world in worlds(space()) {
        let (body, rotation) = (world.put(ball([0.0; 3])), Quat::from_rotation_x(1.0));
        world.step().unwrap();
        let mut setters = world.body(body).unwrap();
        setters.set_position(Vec3::Z).unwrap().set_rotation(rotation).unwrap();
        setters.set_velocity(Vec3::X).unwrap().set_angular_velocity(Vec3::Y).unwrap();
        let state = world.get(body);
        assert_eq!(
            [state.position, state.velocity, state.angular_velocity],
            [Vec3::Z, Vec3::X, Vec3::Y]
        );
        assert!(state.rotation.abs_diff_eq(rotation, 1e-6));
        let state = after(&mut world, body, 0.5);
        near3(state.position, [0.5, 0.0, 1.0], 1e-4);
        assert!(state.rotation.abs_diff_eq(Quat::from_rotation_y(0.5) * rotation, 1e-4));
    }
}

#[test]
fn kind() {
    for mut world in worlds(earth()) {
        let body = put_and_set(
            &mut world,
            Body::fixed(),
            |body| body.set_kind(BodyKind::Dynamic),
            |_| Body::dynamic(),
        );
        near(after(&mut world, body, 0.5).velocity.y, -0.5 * G, 1e-3);
    }
}

#[test]
fn mass_density_and_scale() {
    for mut world in worlds(space()) {
        let bodies = [
            (set!(world, cube([0.0; 3]), set_mass / mass(4.0)), 4.0),
            (set!(world, cube([5.0; 3]), set_density / density(20.0)), 20.0),
            (set!(world, cube([9.0; 3]).density(2.0), set_scale / scale([1.0, 2.0, 3.0])), 12.0),
        ];
        for (body, mass) in bodies {
            near(
                after_impulse(&mut world, body, Vec3::ONE, Vec3::ZERO).velocity.x,
                1.0 / mass,
                1e-6,
            );
            near(world.mass_properties(body).unwrap().mass, mass, 1e-5);
        }
    }
}

#[test]
fn center_of_mass_and_inertia() {
    for mut world in worlds(space()) {
        let given = cube([0.0; 3]);
        let body = set!(world, given.clone(), set_center_of_mass / center_of_mass(0.25 * Vec3::X));
        let moments = vec3(1.0, 2.0, 4.0);
        world.body(body).unwrap().set_inertia((moments, Quat::IDENTITY)).unwrap();
        let expected =
            given.clone().center_of_mass(0.25 * Vec3::X).inertia(moments, Quat::IDENTITY);
        assert_eq!(world.body_description(body).unwrap(), &expected);
        // ω = (r × J) / I, with r from the centre of mass.
        let state = after_impulse(&mut world, body, Vec3::Y, Vec3::X);
        near3(state.angular_velocity, [0.0, 0.0, 0.75 / 4.0], 1e-6);

        let mut setters = world.body(body).unwrap();
        setters.set_center_of_mass(None).unwrap().set_inertia(None).unwrap();
        setters.set_angular_velocity(Vec3::ZERO).unwrap();
        assert_eq!(world.body_description(body).unwrap(), &given);
        // A unit cube has I = m / 6.
        near3(
            after_impulse(&mut world, body, Vec3::Y, Vec3::X).angular_velocity,
            [0.0, 0.0, 6.0],
            1e-4,
        );
    }
}

#[test]
fn drag_and_angular_drag() {
    for mut world in worlds(space()) {
        let moving = |at| ball(at).velocity(Vec3::X).angular_velocity(Vec3::Y);
        let body = set!(world, moving([0.0; 3]), set_drag / drag(2.0));
        let state = after(&mut world, body, 0.5);
        near(state.velocity.x, f32::exp(-1.0), 1e-3);
        near(state.angular_velocity.y, 1.0, 1e-4);
        let body = set!(world, moving([9.0; 3]), set_angular_drag / angular_drag(4.0));
        let state = after(&mut world, body, 0.5);
        near(state.velocity.x, 1.0, 1e-4);
        near(state.angular_velocity.y, f32::exp(-2.0), 1e-3);
    }
}

#[test]
fn use_gravity_and_gravity_scale() {
    for mut world in worlds(earth()) {
        // Each body has fallen for one step before the change.
        let body = set!(world, Body::dynamic(), set_use_gravity / use_gravity(false));
        near(after(&mut world, body, 0.5).velocity.y, -G * DT, 1e-4);
        let body = set!(world, Body::dynamic(), set_gravity_scale / gravity_scale(-2.0));
        near(after(&mut world, body, 0.5).velocity.y, -G * DT + 2.0 * G * 0.5, 1e-3);
    }
}

#[test]
fn frozen_axes() {
    for mut world in worlds(space()) {
        let body = set!(world, ball([0.0; 3]), set_freeze_position / freeze_position(Axes::X));
        after_impulse(&mut world, body, Vec3::ONE, Vec3::ZERO);
        near3(after(&mut world, body, 0.5).position, [0.0, 0.5, 0.5], 1e-4);
        let body = set!(world, ball([9.0; 3]), set_freeze_rotation / freeze_rotation(Axes::Y));
        world.body(body).unwrap().add_torque([0.1; 3], ForceMode::Impulse).unwrap();
        // The ball has I = 2/5 m r² = 0.1.
        near3(after(&mut world, body, 0.1).angular_velocity, [1.0, 0.0, 1.0], 1e-3);
    }
}

#[test]
fn constant_force() {
    for mut world in worlds(space()) {
        let load = ConstantForce::default().force([6.0, 0.0, 0.0]).torque([0.0, 0.4, 0.0]);
        let body = set!(world, ball([0.0; 3]).mass(2.0), set_constant_force / constant_force(load));
        world.run(0.5);
        world.body(body).unwrap().set_constant_force(ConstantForce::default()).unwrap();
        let state = after(&mut world, body, 0.2);
        near3(state.velocity, [0.5 * 6.0 / 2.0, 0.0, 0.0], 1e-3);
        near3(state.angular_velocity, [0.0, 0.5 * 0.4 / 0.2, 0.0], 1e-3);
    }
}

#[test]
fn layer() {
    for mut world in worlds(earth().ignore_layers(0, 3, true)) {
        world.put(ground());
        let body = set!(world, cube([0.0, 0.5, 0.0]), set_layer / layer(3));
        let before = world.get(body).velocity.y;
        near(after(&mut world, body, 0.5).velocity.y - before, -0.5 * G, 1e-3);
    }
}

#[test]
fn interpolate() {
    for mut world in worlds(space()) {
        let moving = ball([0.0; 3]).velocity(Vec3::X / DT);
        let body = set!(world, moving, set_interpolate / interpolate(Interpolation::Extrapolate));
        world.step().unwrap();
        near(world.poses(&[body], 0.25).unwrap()[0].position.x, 2.25, 1e-4);
    }
}

#[test]
fn collision_detection() {
    use CollisionDetection::{Continuous, Discrete};
    for mut world in worlds(space()) {
        world.put(Body::fixed().at([7.0, 0.0, 0.0]).collider(Collider::cuboid([0.1, 9.0, 9.0])));
        for (z, from, to) in [(-2.0, Discrete, Continuous), (2.0, Continuous, Discrete)] {
            // At 5 m a step, the bullet is never near the wall when a step ends.
            let bullet = solid(Collider::sphere(0.05), [-5.0, 0.0, z]).velocity(5.0 * Vec3::X / DT);
            let bullet = bullet.collision_detection(from);
            let body = set!(world, bullet, set_collision_detection / collision_detection(to));
            assert_eq!(after(&mut world, body, 0.1).position.x > 7.0, to == Discrete);
        }
    }
}

#[test]
fn events() {
    for mut world in worlds(earth()) {
        world.put(ground());
        let body = set!(world, ball([0.0, 0.7, 0.0]), set_events / events(true));
        world.run(0.4);
        let first = world.take_events().unwrap()[0];
        assert_eq!((first.kind, first.body), (EventKind::CollisionEnter, body));
        near(first.step as f32 * DT, f32::sqrt(2.0 * 0.2 / G), 2.0 * DT);
        world.body(body).unwrap().set_events(false).unwrap();
        world.run(0.1);
        assert_eq!(world.take_events().unwrap(), []);
    }
}

#[test]
fn attractor_and_orient_to_attractor() {
    for mut world in worlds(space()) {
        let moon = world.put(Body::dynamic().at([50.0, 0.0, 0.0]));
        let pull = Attractor::new(3.0).falloff(Falloff::Constant);
        let planet = Body::fixed().collider(Collider::sphere(5.0));
        let planet = set!(world, planet, set_attractor / attractor(pull));
        near3(after(&mut world, moon, 0.5).velocity, [-1.5, 0.0, 0.0], 1e-3);

        let hovering = Body::dynamic().at([0.0, 0.0, 8.0]).freeze_position(Axes::ALL);
        let body = set!(world, hovering, set_orient_to_attractor / orient_to_attractor(true));
        near3(after(&mut world, body, 1.5).rotation * Vec3::Y, Vec3::Z, 0.01);

        world.body(planet).unwrap().set_attractor(None).unwrap();
        assert_eq!(world.body_description(planet).unwrap().get_attractor(), None);
        let before = world.get(moon).velocity;
        near3(after(&mut world, moon, 0.2).velocity, before, 1e-5);
    }
}

#[test]
fn buoyancy() {
    for mut world in worlds(earth().water(Water::at(0.0))) {
        let cork = cube([0.0, -5.0, 0.0]).density(500.0);
        let body = set!(world, cork, set_buoyancy / buoyancy(false));
        let before = world.get(body).velocity.y;
        assert!(before > 0.0);
        near(after(&mut world, body, 0.5).velocity.y - before, -0.5 * G, 1e-3);
    }
}

#[test]
fn floaters() {
    for mut world in worlds(earth().water(Water::at(0.0))) {
        // The lift is power × depth, which carries the body's 10 kg at a depth of 0.2 m.
        let floaters = Floaters::new([Vec3::ZERO]).power(10.0 * G / 0.2).underwater_drag(10.0, 1.0);
        let body =
            set!(world, cube([0.0; 3]).mass(10.0), set_floaters / floaters(floaters.clone()));
        near(after(&mut world, body, 2.0).position.y, -0.2, 0.005);
        world.body(body).unwrap().set_floaters(None).unwrap();
        assert_eq!(world.body_description(body).unwrap().get_floaters(), None);
        // By volume it displaces 10 kg of water, with a draught of 1 cm.
        assert!(after(&mut world, body, 0.3).position.y > 0.0);
    }
}

#[test]
fn character() {
    for mut world in worlds(earth()) {
        world.put(Body::fixed().at([3.5, 0.0, 0.0]).collider(Collider::cuboid([1.0, 9.0, 9.0])));
        let body = world.put(Body::kinematic());
        world.step().unwrap();
        for radius in [0.5, 0.25] {
            let character = Character::new(radius, 2.0).skin_width(0.05);
            world
                .body(body)
                .unwrap()
                .set_character(character)
                .unwrap()
                .move_by(9.0 * Vec3::X)
                .unwrap();
            assert_eq!(world.body_description(body).unwrap(), &Body::character(character));
            near(after(&mut world, body, DT).position.x, 3.0 - radius - 0.05, 2e-3);
        }
    }
}

#[test]
fn wheels() {
    for mut world in worlds(earth()) {
        world.put(ground());
        let wheels = [(-0.8, -1.3), (0.8, -1.3), (-0.8, 1.3), (0.8, 1.3)]
            .map(|(x, z)| Wheel::new([x, 0.0, z], 0.35).suspension(0.3, 30_000.0, 3000.0));
        let chassis = solid(Collider::cuboid([1.8, 0.5, 4.0]), [0.0, 0.6, 0.0]).mass(1200.0);
        let car = put_and_set(
            &mut world,
            chassis,
            |body| body.set_wheels(wheels),
            |body| wheels.into_iter().fold(body, Body::wheel),
        );
        // Each spring carries a quarter of the weight.
        near(after(&mut world, car, 1.5).position.y, 0.65 - 1200.0 * G / 4.0 / 30_000.0, 2e-3);
        world.body(car).unwrap().set_wheels([]).unwrap();
        assert!(world.wheel_states(&[car]).unwrap().is_empty());
        near(after(&mut world, car, 0.7).position.y, 0.25, 5e-3);
    }
}
