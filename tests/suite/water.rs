//! Checks buoyancy in still water against hydrostatics.

use proptest::prelude::*;

use crate::support::arbitrary::{rotation, seeded, vector};
use crate::support::*;

fn sea() -> Settings {
    earth().water(Water::at(0.0))
}

/// Integrates a rotated shape's volume ∫ dV and first moment ∫ r dV below `level`, by quasi-Monte
/// Carlo with a million points of Roberts's R3 sequence. `inside` tests a point in the shape's
/// frame.
fn sampled_volume_and_moment(
    inside: impl Fn(Vec3) -> bool,
    rotation: Quat,
    level: f32,
) -> (f32, Vec3) {
    const POINTS: u32 = 1_000_000;
    let (increment, side) =
        (glam::dvec3(0.819_172_513_396, 0.671_043_606_704, 0.549_700_477_902), 2.8_f32);
    let points = (0..POINTS).map(|k| side * ((increment * f64::from(k)).fract().as_vec3() - 0.5));
    let submerged = points.filter(|&p| p.y < level && inside(rotation.inverse() * p));
    let sum = submerged.map(|p| p.extend(1.0).as_dvec4()).sum::<glam::DVec4>().as_vec4()
        * side.powi(3)
        / POINTS as f32;
    (sum.w, sum.truncate())
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn displaced_volume_and_moment_match_numerical_integration(rotation in rotation(), level in -1.0_f32..1.0, half in vector(0.3, 0.8)) {
        let (radius, half_segment) = (half.x.min(0.6), half.y);
        let in_capsule = |p: Vec3| p.with_y(p.y - p.y.clamp(-half_segment, half_segment)).length() < radius;
        let shapes = [
            (Collider::cuboid(2.0 * half), sampled_volume_and_moment(|p| p.abs().cmplt(half).all(), rotation, level)),
            (Collider::sphere(radius), sampled_volume_and_moment(|p| p.length() < radius, rotation, level)),
            (Collider::capsule(radius, 2.0 * (half_segment + radius)), sampled_volume_and_moment(in_capsule, rotation, level)),
        ];
        for mut world in worlds(sea()) {
            for (k, (collider, _)) in shapes.iter().enumerate() {
                world.put(solid(collider.clone(), [10.0 * k as f32, -level, 0.0]).rotation(rotation));
            }
            world.step().unwrap();
            let memory = download(&mut world, &[Buffer::BuoyancyStates]).unwrap();
            for (buoyancy, (_, (volume, moment))) in memory.buoyancy_states.iter().zip(shapes.clone()) {
                near(buoyancy.volume, volume, 0.004);
                near3(buoyancy.moment, moment, 0.003);
            }
        }
    }
}

#[test]
fn bodies_float_at_the_draft_of_archimedes_principle_at_any_density() {
    for mut world in worlds(sea()) {
        let densities = [1.2, 100.0, 500.0, 900.0];
        let slab = |k: usize| {
            solid(Collider::cuboid([3.0, 0.5, 3.0]), [10.0 * k as f32, 0.3, 0.0])
                .density(densities[k])
        };
        let slabs = world.add_bodies((0..4).map(slab)).unwrap();
        let sphere = world.put(ball([0.0, 0.5, 10.0]).density(300.0));
        let stone = world.put(cube([0.0, 0.5, 20.0]).density(2500.0));
        let without_buoyancy = world.put(cube([0.0, 0.5, 30.0]).density(100.0).buoyancy(false));
        world.run(12.0);
        for (state, density) in world.states(&slabs).unwrap().iter().zip(densities) {
            // A slab's draft is its thickness times its density relative to water.
            near(0.25 - state.position.y, 0.5 * density / 1000.0, 0.002);
            near3(state.velocity, Vec3::ZERO, 0.01);
        }
        // At a draft of d radii, the submerged fraction of a sphere is d² (3 − d) / 4.
        let draft = 2.0 * (0.5 - world.get(sphere).position.y);
        near(draft * draft * (3.0 - draft) / 4.0, 0.3, 0.005);
        assert!(world.get(stone).position.y < -10.0);
        near(world.get(without_buoyancy).velocity.y, -12.0 * G, 0.05);
    }
}

#[test]
fn a_square_beam_of_half_density_floats_on_its_edge() {
    for mut world in worlds(sea()) {
        let beam = solid(Collider::cuboid([0.5, 0.5, 4.0]), [0.0; 3]).density(500.0);
        let beam = world.put(beam.rotation(Quat::from_rotation_z(0.2)));
        world.run(8.0);
        near((world.get(beam).rotation * Vec3::X).y.asin().to_degrees(), 45.0, 1.0);
    }
}

#[test]
fn a_raft_sinks_by_the_weight_of_its_cargo() {
    for mut world in worlds(sea()) {
        let raft =
            world.put(solid(Collider::cuboid([4.0, 1.0, 4.0]), [0.0, 0.25, 0.0]).density(200.0));
        for k in 0..3 {
            world.put(cube([0.0, 1.25 + k as f32, 0.0]).mass(160.0));
        }
        world.run(5.0);
        // The draft is (raft mass + cargo mass) / (ρ A), with a waterplane area of 16 m².
        near(0.5 - world.get(raft).position.y, (3200.0 + 480.0) / 16_000.0, 0.001);
    }
}
