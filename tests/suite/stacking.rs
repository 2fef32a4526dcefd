//! Checks that stacks stay upright, that their contacts carry the whole weight, and that an
//! unbalanced box topples.

use flotsam::internals::flags::ManifoldFlags;

use crate::support::*;

/// Runs `bodies` on the ground for `seconds`. Asserts that each ends at rest, within `max_sink`
/// metres of its start vertically and `max_drift` horizontally.
fn assert_stands(settings: Settings, bodies: &[Body], seconds: f32, max_sink: f32, max_drift: f32) {
    for mut world in worlds(settings) {
        world.put(ground());
        let handles = world.add_bodies(bodies.to_vec()).unwrap();
        let start = world.states(&handles).unwrap();
        world.run(seconds);
        for (start, end) in start.iter().zip(world.states(&handles).unwrap()) {
            near(end.position.y, start.position.y, max_sink);
            near3(end.position.with_y(0.0), start.position.with_y(0.0), max_drift);
            near3(end.velocity, Vec3::ZERO, 0.02);
        }
    }
}

/// A tower of unit cubes, each up to 1 cm off centre along X and Z.
fn tower(height: u32) -> Vec<Body> {
    (0..height)
        .map(|k| k as f32)
        .map(|k| cube([0.01 * (7.0 * k).sin(), 0.5 + k, 0.01 * (3.0 * k).cos()]))
        .collect()
}

#[test]
fn a_tower_of_20_stands() {
    assert_stands(earth(), &tower(20), 8.0, 0.03, 0.02);
}

/// High quality has four times the substeps, which makes contacts sixteen times as stiff.
#[test]
fn a_tower_sinks_under_2_mm_at_high_quality() {
    assert_stands(earth().quality(Quality::High), &tower(20), 1.0, 0.002, 0.002);
}

#[test]
fn a_pyramid_stands() {
    let row =
        |y: u32| (0..16 - y).map(move |x| cube([x as f32 + 0.5 * y as f32, 0.5 + y as f32, 0.0]));
    assert_stands(earth(), &(0..16).flat_map(row).collect::<Vec<_>>(), 2.5, 0.015, 0.01);
}

#[test]
fn a_light_box_carries_a_hundred_times_its_mass() {
    assert_stands(
        earth(),
        &[cube([0.0, 0.5, 0.0]), cube([0.0, 1.5, 0.0]).mass(100.0)],
        2.0,
        0.015,
        0.002,
    );
}

#[test]
fn a_dynamic_deck_carries_400_boxes() {
    let mut bodies =
        vec![solid(Collider::cuboid([32.0, 1.0, 32.0]), [14.0, 0.5, 14.0]).mass(800.0)];
    bodies.extend((0..400).map(|k| cube([1.5 * (k % 20) as f32, 1.5, 1.5 * (k / 20) as f32])));
    assert_stands(earth(), &bodies, 1.0, 0.002, 0.002);
}

#[test]
fn each_contact_carries_the_weight_above_it() {
    for mut world in worlds(earth()) {
        world.put(ground());
        world.add_bodies(tower(8)).unwrap();
        world.run(2.0);
        let memory = download(&mut world, &[Buffer::Manifolds]).unwrap();
        let solved = memory
            .manifolds
            .iter()
            .filter(|manifold| manifold.flags.contains(ManifoldFlags::HAS_POINTS));
        // A contact under n cubes of 1 kg applies an impulse of n g DT in a step.
        let mut loads: Vec<f32> =
            solved.map(|manifold| manifold.total_impulse / (G * DT)).collect();
        loads.sort_by(f32::total_cmp);
        assert_eq!(loads.len(), 8);
        for (above, load) in (1..).zip(loads) {
            near(load, above as f32, 0.01);
        }
    }
}

#[test]
fn a_box_topples_only_if_its_center_of_mass_overhangs_the_edge() {
    for mut world in worlds(earth()) {
        world
            .put(Body::fixed().at([-5.0, -2.0, 0.0]).collider(Collider::cuboid([10.0, 4.0, 10.0])));
        let (overhanging, supported) =
            (world.put(cube([0.04, 0.5, -2.0])), world.put(cube([-0.04, 0.5, 2.0])));
        world.run(2.5);
        assert!(world.get(overhanging).position.y < -1.0);
        near3(world.get(supported).position, [-0.04, 0.5, 2.0], 0.002);
    }
}

#[test]
fn a_tower_of_50_sinks_under_4_cm() {
    assert_stands(earth(), &tower(50), 2.0, 0.04, 0.05);
}

#[test]
fn toy_planks_keep_their_height() {
    assert_stands(earth(), &toy_planks(24), 1.0, 0.002, 0.002);
}

#[test]
fn a_deck_of_cards_keeps_its_height() {
    let card = |k| block([0.063, 0.0005, 0.088], [0.0, 0.0005 * (k as f32 + 0.5), 0.0], 0.002);
    assert_stands(earth(), &Vec::from_iter((0..10).map(card)), 1.0, 0.0004, 0.001);
}

#[test]
fn pallets_carry_a_tonne_each() {
    let level = |k| {
        let y = 1.144 * k as f32;
        [
            block([1.2, 0.144, 0.8], [0.0, y + 0.072, 0.0], 25.0),
            block([1.2, 1.0, 0.8], [0.0, y + 0.644, 0.0], 1000.0),
        ]
    };
    assert_stands(earth(), &Vec::from_iter((0..3).flat_map(level)), 1.5, 0.005, 0.003);
}

#[test]
fn a_stack_stays_put_when_its_load_is_removed() {
    for mut world in worlds(earth()) {
        world.put(ground());
        let top = world.add_bodies(tower(10)).unwrap()[9];
        let load = world.put(cube([0.0, 10.5, 0.0]).mass(200.0));
        world.run(1.0);
        world.remove(load).unwrap();
        for _ in 0..30 {
            world.step().unwrap();
            assert!(world.get(top).position.y < 9.505);
        }
    }
}

/// A round arch stands only if it is thicker than 0.107 of its radius (Milankovitch 1907).
#[test]
fn an_arch_stands_only_if_it_is_as_thick_as_statics_needs() {
    let stone = |k: u32, thickness: f32, z: f32| {
        let radial = |k: f32| Quat::from_rotation_z(std::f32::consts::PI * k / 15.0) * Vec3::X;
        let center = 2.0 * radial(k as f32 + 0.5);
        let corner = |c: u32| {
            let radius = 2.0 + thickness * [-1.0, 1.0][c as usize / 2 % 2];
            radius * radial((k + c % 2) as f32) + Vec3::Z * [-0.5, 0.5][c as usize / 4] - center
        };
        solid(Collider::convex(&ConvexHull::new((0..8).map(corner)).unwrap()), center.with_z(z))
            .density(2300.0)
    };
    for mut world in worlds(earth()) {
        world.put(ground());
        let [thick, thin] = [(0.115, -3.0), (0.1, 3.0)].map(|(thickness, z)| {
            world.add_bodies((0..15).map(|k| stone(k, thickness, z))).unwrap()[7]
        });
        world.run(4.0);
        near(world.get(thick).position.y, 2.0, 0.01);
        assert!(world.get(thin).position.y < 1.5);
    }
}

/// A tower n cubes high tips on a slope of 1 / n.
#[test]
fn a_tower_tips_at_the_slope_that_statics_says() {
    for (fraction, stands) in [(0.9_f32, true), (1.1, false)] {
        for mut world in worlds(slope((fraction / 20.0).atan().to_degrees())) {
            world.put(ground());
            let cubes = (0..20).map(|k| cube([0.0, 0.5 + k as f32, 0.0]));
            let top = world.add_bodies(cubes).unwrap()[19];
            world.run(6.0);
            assert_eq!(world.get(top).position.x < 0.3, stands, "{fraction}");
        }
    }
}
