//! Gyroscopes and tops keep their lean, and precess at the rate m g l / (I ω).

use crate::support::*;

fn lean_degrees(state: BodyState) -> f32 {
    (state.rotation * Vec3::Y).angle_between(Vec3::Y).to_degrees()
}

#[test]
fn a_gyroscope_precesses_and_does_not_drop() {
    // Each wheel, and its moment of inertia about the axle. The plate's other two moments differ.
    let wheels =
        [(Collider::cylinder(0.4, 0.05), 0.08), (Collider::cuboid([0.8, 0.05, 0.7]), 1.13 / 12.0)];
    for mut world in worlds(earth()) {
        let gyroscopes = [0, 1].map(|k| {
            let (collider, inertia) = wheels[k].clone();
            let (rate, hub) = (G * 0.15 / (inertia * 40.0), vec3(0.0, 3.0 * k as f32, 0.0));
            let wheel = solid(collider, hub + 0.15 * Vec3::X)
                .rotation(Quat::from_rotation_z(-std::f32::consts::FRAC_PI_2))
                .angular_velocity([40.0, rate, 0.0])
                .velocity([0.0, 0.0, -0.15 * rate]);
            let wheel = world.put(wheel);
            world.add_joint(wheel, None, Joint::ball().anchor([0.0, -0.15, 0.0])).unwrap();
            (wheel, rate)
        });
        world.run(4.0);
        for (wheel, rate) in gyroscopes {
            let state = world.get(wheel);
            near(lean_degrees(state), 90.0, 1.0);
            near((-state.position.z).atan2(state.position.x), 4.0 * rate, 0.04);
        }
    }
}

/// A toy top of 50 g on a smooth floor. Nothing takes its energy, so it only nods a little.
#[test]
fn a_top_keeps_its_lean_and_its_spin() {
    let smooth = Material::new(0.0, 0.0).friction_combine(Combine::Min);
    let lean = Quat::from_rotation_z(15_f32.to_radians());
    let axis = lean * Vec3::Y;
    for mut world in worlds(earth()) {
        world.put(ground_of(smooth));
        let tops = [120.0, 300.0, 600.0].map(|spin| {
            let at = [spin / 10.0, 0.023 * axis.y + 0.002, 0.0];
            let top =
                solid(Collider::cylinder(0.03, 0.006), at).collider(Collider::capsule(0.002, 0.05));
            (world.put(top.mass(0.05).rotation(lean).angular_velocity(axis * spin)), spin)
        });
        world.run(3.0);
        for (top, spin) in tops {
            near(lean_degrees(world.get(top)), 15.5, 1.5);
            near(world.get(top).angular_velocity.length(), spin, 0.01 * spin);
        }
    }
}
