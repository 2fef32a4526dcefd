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
