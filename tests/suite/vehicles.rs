//! Checks raycast vehicles against closed-form results: suspension, drive, steering, braking and
//! tyre friction.

use crate::support::*;

/// The chassis's mass, in kilograms.
const MASS: f32 = 1200.0;
/// The wheels' radius, in metres.
const RADIUS: f32 = 0.35;
/// The height of the chassis's centre at rest: wheel radius plus suspension length, less the sag of
/// m g / (4 k).
const HEIGHT: f32 = 0.65 - MASS * G / 4.0 / 30_000.0;

/// A car that faces +Z, with four-wheel drive, front steering and a wheelbase of 2.6 m.
fn car(at: impl Into<Vec3>) -> Body {
    let wheel = |(x, z): (f32, f32)| {
        Wheel::new([x, 0.0, z], RADIUS)
            .suspension(0.3, 30_000.0, 3000.0)
            .driven(true)
            .steered(z > 0.0)
    };
    let body = solid(Collider::cuboid([1.8, 0.5, 4.0]), at).mass(MASS);
    [(-0.8, -1.3), (0.8, -1.3), (-0.8, 1.3), (0.8, 1.3)]
        .map(wheel)
        .into_iter()
        .fold(body, Body::wheel)
}

/// Holds `controls` for `seconds`, and returns the car's final state.
fn drive(world: &mut World, car: BodyHandle, controls: Controls, seconds: f32) -> BodyState {
    world.body(car).unwrap().drive(controls).unwrap();
    world.run(seconds);
    world.get(car)
}

#[test]
fn a_car_settles_accelerates_steers_and_brakes() {
    for mut world in worlds(Settings::default()) {
        world.put(ground());
        let (car, idle) = (world.put(car([0.0, 0.7, 0.0])), Controls::default());
        near(drive(&mut world, car, idle, 1.5).position.y, HEIGHT, 2e-3);
        let speed = drive(&mut world, car, idle.motor_torque(100.0), 2.0).velocity.z;
        // v = t (4 τ / r) / (m + 4 I / r²), where each wheel's I / r² is 10 kg.
        near(speed, 2.0 * 400.0 / RADIUS / (MASS + 4.0 * 10.0), 0.02);
        for wheel in world.wheel_states(&[car]).unwrap() {
            near(wheel.spin * RADIUS / speed - 1.0, wheel.forward_slip, 0.01);
            near(wheel.load, MASS * G / 4.0, 200.0);
            near(wheel.ground.unwrap().point.y, 0.0, 1e-4);
        }
        let turning = drive(&mut world, car, idle.steer_angle(0.2), 1.5);
        // The turning radius v / ω is the wheelbase over tan(steering angle).
        near(turning.velocity.length() / turning.angular_velocity.y, 2.6 / 0.2_f32.tan(), 0.4);
        assert!(drive(&mut world, car, idle.brake_torque(2000.0), 3.0).asleep);
    }
}

#[test]
fn locked_wheels_skid_at_sliding_friction_and_airborne_wheels_spin_up() {
    for mut world in worlds(earth()) {
        world.put(ground());
        let [skidding, airborne] = [[0.0, HEIGHT, 0.0], [9.0, 50.0, 0.0]]
            .map(|at| world.put(car(at).velocity([0.0, 0.0, 20.0])));
        world
            .body(airborne)
            .unwrap()
            .drive_wheel(1, Controls::default().motor_torque(10.0))
            .unwrap();
        // At full slip, the tyre's friction curve levels off at μ = 0.5.
        near(
            drive(&mut world, skidding, Controls::default().brake_torque(1e4), 1.0).velocity.z,
            20.0 - 0.5 * G,
            0.1,
        );
        let wheel_speeds: Vec<f32> =
            world.wheel_states(&[airborne]).unwrap().iter().map(|wheel| wheel.spin).collect();
        // ω = τ t / I
        near(wheel_speeds[1], 10.0 / (10.0 * RADIUS * RADIUS), 1e-2);
        assert_eq!(wheel_speeds[0], 0.0);
    }
}

#[test]
fn a_braked_car_stays_put_on_a_slope() {
    for mut world in worlds(slope(20.0)) {
        world.put(ground());
        let car = world.put(car([0.0, HEIGHT, 0.0]).rotation(Quat::from_rotation_y(0.8)));
        let settled =
            drive(&mut world, car, Controls::default().brake_torque(2000.0), 3.0).position;
        world.run(3.0);
        near3(world.get(car).position, settled, 1e-3);
    }
}

#[test]
fn wheels_transfer_the_cars_weight_to_a_raft() {
    for mut world in worlds(earth().water(Water::at(0.0))) {
        let raft =
            world.put(solid(Collider::cuboid([6.0, 1.0, 6.0]), [0.0, 0.3, 0.0]).density(200.0));
        let car = world.put(car([0.0, 0.8 + HEIGHT, 0.0]));
        drive(&mut world, car, Controls::default().brake_torque(500.0), 6.0);
        // The raft sinks by m / (ρ A), with a waterplane area of 36 m².
        near(world.get(raft).position.y, 0.3 - MASS / 36_000.0, 2e-3);
    }
}
