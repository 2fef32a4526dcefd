//! Tests convex hulls: construction, mass properties, stacking and buoyancy.

use std::f32::consts::{PI, TAU};

use proptest::prelude::*;

use crate::meshes::cube_points;
use crate::solids::{any_solid, from_parry};
use crate::support::arbitrary::{rotation, seeded, vector};
use crate::support::*;

/// Returns the body record for `collider` at unit density, which holds its mass properties.
fn body_record(collider: Collider) -> flotsam::internals::records::Body {
    let mut world = World::new(space(), Backend::Cpu).unwrap();
    world.put(Body::dynamic().density(1.0).collider(collider));
    download(&mut world, &[Buffer::Bodies]).unwrap().bodies[0]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn hull_and_primitive_mass_properties_match_parry(solid in any_solid()) {
        let (record, expected) = (body_record(solid.collider()), solid.mass_properties());
        near(record.mass / expected.mass(), 1.0, 1e-3);
        near3(record.center_of_mass, solid.rotation * from_parry(expected.local_com), 1e-3);
        // The two libraries may order the principal axes differently.
        let invariants = |moments: Vec3| vec3(moments.min_element(), moments.element_sum(), moments.max_element());
        near3(invariants(record.inverse_moments.recip()) / invariants(from_parry(expected.principal_inertia())), Vec3::ONE, 5e-3);
    }

    #[test]
    fn every_turned_solid_has_a_hull_that_fills_it(
        sides in 3..600_u32, profile in prop::collection::vec((0.3..1_f32, 0..5_u8), 0..6), top in prop_oneof![Just(0.0), Just(1.0), 0.0..1_f32],
        size in vector(-2.0, 1.0), orientation in prop_oneof![Just(Quat::IDENTITY), rotation()], at in vector(-3.0, 3.0), decimals in 4..8,
    ) {
        // A cone or a cylinder, with more rings between its ends, as a lathe or a modeller makes it.
        let rings = profile.iter().map(|&(radius, level)| (radius, f32::from(level) / 4.0)).chain([(1.0, 0.0), (top, 1.0)]);
        let (size, unit) = (size.map(|exponent| 10_f32.powf(exponent)), 10_f32.powi(decimals));
        let points = rings.flat_map(|(radius, y)| (0..sides).map(move |k| Quat::from_rotation_y(TAU * k as f32 / sides as f32) * vec3(radius, y, 0.0)));
        let points = Vec::from_iter(points.map(|point| ((at + orientation * (point * size)) * unit).round() / unit));
        let hull = ConvexHull::new(points.clone()).unwrap();
        prop_assert!(hull.vertices().len() <= 129);
        for direction in cube_points().into_iter().chain(Vec3::AXES).flat_map(|axis| [axis, -axis]) {
            let direction = orientation * (direction.normalize() / size);
            let reach = |points: &[Vec3]| points.iter().map(|point| point.dot(direction)).fold(f32::MIN, f32::max);
            near(reach(hull.vertices()), reach(&points), 0.03);
        }
    }

    #[test]
    fn coplanar_and_duplicate_points_do_not_change_a_hulls_volume(
        lattice in prop::collection::vec(vector(-2.49, 2.49), 0..200), size in vector(0.05, 9.0), orientation in rotation(), at in vector(-20.0, 20.0),
    ) {
        let points = lattice.iter().map(|point| point.round() / 4.0).chain(cube_points());
        let hull = ConvexHull::new(points.map(|point| at + orientation * (point * size))).unwrap();
        near(body_record(Collider::convex(&hull)).volume / size.element_product(), 1.0, 2e-3);
    }
}

#[test]
fn a_degenerate_point_set_is_refused_and_a_large_one_simplified() {
    let tilted = cube_points().map(|point| Quat::from_rotation_x(0.4) * point.with_y(0.0));
    for (points, word) in [
        (&tilted[..], "flat"),
        (&[Vec3::X; 5], "flat"),
        (&[], "at least 4"),
        (&[Vec3::NAN; 4], "NaN"),
    ] {
        let message = ConvexHull::new(points.to_vec()).unwrap_err().to_string();
        assert!(message.contains(word), "{message}");
    }
    // A Fibonacci lattice on the unit sphere. 2.4 rad is the golden angle.
    let sphere_points = (0..5000).map(|k| {
        Quat::from_rotation_y(2.4 * k as f32)
            * Quat::from_rotation_x((1.0 - k as f32 / 2500.0).acos())
            * Vec3::Y
    });
    let hull = ConvexHull::new(sphere_points).unwrap();
    assert!(hull.is_simplified());
    near(body_record(Collider::convex(&hull)).volume / (4.0 / 3.0 * PI), 0.97, 0.03);
}

#[test]
fn hulls_stack_as_boxes_do() {
    let ring = (0..128).map(|k| {
        Quat::from_rotation_y(TAU * (k / 2) as f32 / 64.0) * vec3(1.0, (k % 2) as f32 - 0.5, 0.0)
    });
    let drum = ConvexHull::new(ring).unwrap();
    assert!(!drum.is_simplified());
    let block = Collider::convex(&ConvexHull::new(cube_points()).unwrap());
    for shape in [
        block.clone(),
        block.scale([-1.0, 1.0, 1.0]),
        Collider::convex(&drum),
        Collider::cylinder(0.5, 1.0),
    ] {
        for mut world in worlds(earth()) {
            world.put(ground());
            let layer = |k| {
                solid(shape.clone(), [0.0, k as f32 + 0.5, 0.0])
                    .rotation(Quat::from_rotation_y(0.3 * k as f32))
            };
            let top = world.add_bodies((0..10).map(layer)).unwrap()[9];
            world.run(4.0);
            near3(world.get(top).position, [0.0, 9.494, 0.0], 3e-3);
            near3(world.get(top).velocity, Vec3::ZERO, 2e-3);
        }
    }
}

#[test]
fn a_floating_hull_displaces_its_weight_of_water() {
    let pyramid =
        ConvexHull::new(cube_points().map(|p| if p.y < 0.0 { Vec3::ZERO } else { 2.0 * p }))
            .unwrap();
    for mut world in worlds(earth().water(Water::at(0.0))) {
        let body = solid(Collider::convex(&pyramid), [0.0, -0.45, 0.0])
            .density(125.0)
            .freeze_rotation(Axes::ALL);
        let body = world.put(body);
        world.run(8.0);
        // The pyramid floats apex down, so a draft d submerges d³ of it: 125 / 1000 = 0.5³.
        near(world.get(body).position.y, -0.5, 2e-3);
        near(world.wetness(&[body]).unwrap()[0].share, 0.125, 1e-3);
    }
}
