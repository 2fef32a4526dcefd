//! A load stays where friction can hold it on a support that brakes or turns, and slides where not.

use crate::support::*;

/// Brakes a bed by `deceleration` for a second, and returns how far its load has slid.
fn slide_on_braking_bed(world: &mut World, deceleration: f32) -> f32 {
    let material = Material::default().friction(0.5, 0.4);
    let bed = Collider::cuboid([14.0, 0.2, 3.0]).material(material);
    let bed =
        world.put(Body::kinematic().at([0.0, -0.1, 0.0]).collider(bed).velocity([6.0, 0.0, 0.0]));
    let load = solid(Collider::cuboid([1.2, 0.144, 0.8]).material(material), [0.0, 0.072, 0.0]);
    let load = world.put(load.velocity([6.0, 0.0, 0.0]));
    world.run(0.2);
    for step in 1..=60 {
        let speed = 6.0 - deceleration * DT * step as f32;
        world.body(bed).unwrap().set_velocity([speed, 0.0, 0.0]).unwrap();
        world.step().unwrap();
    }
    world.get(load).position.x - world.get(bed).position.x
}

#[test]
fn a_load_on_a_slowly_tilting_plank_slides_at_its_angle_of_friction() {
    let (material, rate) = (Material::default().friction(0.1, 0.1), 2_f32.to_radians());
    // A dynamic plank, which is too heavy to be slowed, must act as a kinematic one does.
    for plank in [Body::kinematic(), Body::dynamic().mass(1e6).use_gravity(false).angular_drag(0.0)]
    {
        for mut world in worlds(earth()) {
            let slab = Collider::cuboid([9.0, 0.2, 2.0]).material(material);
            world.put(
                plank.clone().at([0.0, -0.1, 0.0]).collider(slab).angular_velocity(Vec3::Z * rate),
            );
            let load = world
                .put(solid(Collider::cuboid([1.0, 0.2, 1.0]).material(material), [0.0, 0.1, 0.0]));
            world.run(0.1_f32.atan() / rate + 1.0);
            // The excess slope grows at `rate`, so after a second the speed is g × rate / 2.
            near(world.get(load).velocity.length(), G * rate / 2.0, 0.03);
        }
    }
}

#[test]
fn static_friction_holds_on_a_bed_whose_velocity_is_set_in_every_step() {
    for mut world in worlds(earth()) {
        near(slide_on_braking_bed(&mut world, 0.45 * G), 0.0, 0.003);
    }
}

/// Once it slides, the load loses 0.4 g to the bed's 0.55 g.
#[test]
fn a_load_slides_on_a_bed_that_brakes_harder_than_static_friction_allows() {
    for mut world in worlds(earth()) {
        near(slide_on_braking_bed(&mut world, 0.55 * G), 0.5 * 0.15 * G, 0.04);
    }
}

/// At 1.5 rad/s and 1.5 m, the load needs 0.34 g of the 0.6 g that friction has.
#[test]
fn a_load_keeps_its_place_on_a_turntable() {
    for table in [Body::kinematic(), Body::dynamic().mass(500.0).angular_drag(0.0)] {
        for mut world in worlds(earth()) {
            let spin = [0.0, 1.5, 0.0];
            let top = Collider::cuboid([8.0, 0.2, 8.0]);
            let table =
                world.put(table.clone().at([0.0, -0.1, 0.0]).collider(top).angular_velocity(spin));
            world.add_joint(table, None, Joint::hinge().axis(Vec3::Y)).unwrap();
            let load = block([0.5, 0.3, 0.5], [-1.5, 0.15, 0.0], 1.0);
            let load = world.put(load.velocity([0.0, 0.0, 2.25]).angular_velocity(spin));
            world.run(4.0);
            let on_table = world.get(table).rotation.inverse() * world.get(load).position;
            near3(on_table, [-1.5, 0.15, 0.0], 0.002);
        }
    }
}
