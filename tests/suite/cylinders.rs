//! Checks that cylinders are round: in their mass, contacts, queries and buoyancy.

use std::f32::consts::{FRAC_PI_2, PI};

use flotsam::internals::compare;
use proptest::prelude::*;

use crate::meshes::floor_mesh;
use crate::support::arbitrary::{seeded, vector};
use crate::support::*;

/// Turns a cylinder's axis to Z, so that it rolls along X.
fn lying() -> Quat {
    Quat::from_rotation_x(FRAC_PI_2)
}

/// A cylinder with these semi-axes, and this half height along Y.
fn elliptic(half: Vec3) -> Collider {
    Collider::cylinder(1.0, 2.0).scale(half)
}

/// The point of `elliptic(half)` that is furthest along `d`, which is not its axis. Along its side,
/// that is the middle.
fn cylinder_support(half: Vec3, d: Vec3) -> Vec3 {
    let to_cap = if d.y.abs() < 1e-5 { 0.0 } else { d.y.signum() };
    (d * half).with_y(0.0).normalize().with_y(to_cap) * half
}

#[test]
fn mass_and_inertia_are_those_of_an_elliptic_cylinder() {
    for mut world in worlds(space()) {
        let body = world.put(solid(elliptic(vec3(0.5, 1.5, 0.2)), Vec3::ZERO).density(100.0));
        let properties = world.mass_properties(body).unwrap();
        let mass = 100.0 * PI * 0.5 * 0.2 * 3.0;
        near(properties.mass, mass, 1e-4);
        let moments = vec3(0.04 / 4.0 + 9.0 / 12.0, 0.29 / 4.0, 0.25 / 4.0 + 9.0 / 12.0);
        near3(properties.moments, mass * moments, 1e-4);
    }
}

#[test]
fn a_rolling_cylinder_keeps_its_speed_and_height_on_every_floor() {
    let tile =
        |x| Body::fixed().at([x as f32, -0.5, 0.0]).collider(Collider::cuboid([1.0, 1.0, 40.0]));
    let floors = [
        vec![ground()],
        vec![Body::fixed().collider(Collider::mesh(&floor_mesh(40, 40.0)))],
        (-3..12).map(tile).collect(),
        vec![Body::fixed().at([0.0, -1.0, 0.0]).collider(Collider::cylinder(500.0, 2.0))],
    ];
    // Radius, length and speed. The slow one turns by less than a degree in a step.
    let rollers =
        [(0.3, 0.4, 8.0), (0.3, 0.4, 0.05), (0.005, 0.01, 0.5), (0.5, 0.02, 4.0), (2.5, 5.0, 5.0)];
    for floor in floors {
        for mut world in worlds(earth()) {
            world.add_bodies(floor.clone()).unwrap();
            let bodies = rollers.iter().enumerate().map(|(k, &(radius, length, speed))| {
                solid(Collider::cylinder(radius, length), [0.0, radius, 4.1 * k as f32 - 8.0])
                    .rotation(lying())
                    .velocity(speed * Vec3::X)
                    .angular_velocity(-speed / radius * Vec3::Z)
            });
            let bodies = world.add_bodies(bodies).unwrap();
            for _ in 0..12 {
                world.run(5.0 * DT);
                for (state, (radius, _, speed)) in
                    world.states(&bodies).unwrap().iter().zip(rollers)
                {
                    near(state.position.y, radius, 1e-4);
                    near3(state.velocity, speed * Vec3::X, 0.01 * speed);
                }
            }
        }
    }
}

#[test]
fn a_cylinder_rolls_down_a_gentle_slope_at_two_thirds_of_its_pull() {
    for mut world in worlds(slope(1.0)) {
        world.put(ground());
        let drum =
            world.put(solid(Collider::cylinder(0.3, 0.9), [0.0, 0.3, 0.0]).rotation(lying()));
        world.run(2.0);
        near(world.get(drum).velocity.x, 2.0 * 2.0 / 3.0 * G * 1.0_f32.to_radians().sin(), 1e-3);
    }
}

#[test]
fn a_standing_cylinder_tips_at_the_same_slope_in_every_direction() {
    // It tips where the slope's tangent is its radius over half its height.
    for (share, stands) in [(0.9_f32, true), (1.1, false)] {
        for mut world in worlds(slope((0.3 * share).atan().to_degrees())) {
            world.put(ground());
            let posts = (0..4).map(|k| {
                solid(Collider::cylinder(0.3, 2.0), [0.0, 1.0, 3.0 * k as f32])
                    .rotation(Quat::from_rotation_y(0.25 * k as f32))
            });
            let posts = world.add_bodies(posts).unwrap();
            world.run(3.0);
            for state in world.states(&posts).unwrap() {
                assert_eq!((state.rotation * Vec3::Y).y > 0.9999, stands, "{state:?}");
            }
        }
    }
}

#[test]
fn a_disc_that_rolls_on_its_rim_gains_no_energy() {
    // Euler's disc: at the tilt θ, its contact point circles at Ω = √(4 g / (r sin θ)), and its
    // angular velocity is Ω sin θ along the diameter through that point.
    let (radius, tilt) = (0.5, 0.1_f32);
    let rotation = Quat::from_rotation_z(tilt);
    let spin = (4.0 * G * tilt.sin() / radius).sqrt();
    for mut world in worlds(earth()) {
        world.put(ground());
        let disc = solid(Collider::cylinder(radius, 0.01), [0.0, radius * tilt.sin() + 0.005, 0.0]);
        let disc = world.put(disc.rotation(rotation).angular_velocity(rotation * Vec3::X * spin));
        world.run(6.0);
        near(world.get(disc).position.y, 0.005, 2e-4);
        near3(world.get(disc).angular_velocity.with_y(0.0), Vec3::ZERO, 1e-3);
    }
}

#[test]
fn a_disc_that_leans_on_another_comes_to_rest() {
    let disc = |at| solid(Collider::cylinder(0.5, 0.08), at);
    for mut world in worlds(earth()) {
        world.add_bodies([ground(), disc([0.0, 0.04, 0.0])]).unwrap();
        let leaning = world.put(disc([0.6, 0.13, 0.45]));
        world.run(3.0);
        for _ in 0..20 {
            world.step().unwrap();
            near3(world.get(leaning).angular_velocity, Vec3::ZERO, 1e-3);
        }
        // Its cap passes through its lowest point and through the top of the other's rim.
        let state = world.get(leaning);
        let (axis, outward) = (state.rotation * Vec3::Y, vec3(0.8, 0.0, 0.6));
        near(state.position.y, 0.04 * axis.y + 0.5 * axis.with_y(0.0).length(), 3e-4);
        near(axis.dot(state.position - (0.5 * outward).with_y(0.08)), 0.04, 1e-3);
    }
}

#[test]
fn logs_rest_in_a_pyramid() {
    let r = 0.25;
    let positions: Vec<Vec3> = (0..3)
        .flat_map(|row| (0..3 - row).map(move |k| (row as f32, k as f32)))
        .map(|(row, k)| vec3((2.0 * k + row - 2.0) * r, r + row * r * 3.0_f32.sqrt(), 0.1 * k))
        .collect();
    for mut world in worlds(earth()) {
        world.put(ground());
        for side in [-1.0, 1.0] {
            let wall = Body::fixed().at([side * (3.0 * r + 0.1), 0.2, 0.0]);
            world.put(wall.collider(Collider::cuboid([0.2, 0.4, 3.0])));
        }
        let log = |&at: &Vec3| solid(Collider::cylinder(r, 2.0), at).rotation(lying());
        let logs = world.add_bodies(positions.iter().map(log)).unwrap();
        world.run(2.0);
        for (state, &position) in world.states(&logs).unwrap().iter().zip(&positions) {
            near3(state.position, position, 1e-3);
            near3(state.angular_velocity, Vec3::ZERO, 1e-3);
        }
    }
}

/// A shape of one of four kinds, and its point that is furthest along `d`.
fn shape_and_support(kind: u32, half: Vec3, d: Vec3) -> (Collider, Vec3) {
    let signs = Vec3::select(d.abs().cmplt(Vec3::splat(1e-5)), Vec3::ZERO, d.signum());
    match kind {
        0 => (elliptic(half), cylinder_support(half, d)),
        1 => (Collider::cuboid(2.0 * half), signs * half),
        2 => (Collider::sphere(half.x), half.x * d),
        _ => (
            Collider::capsule(half.x, 2.0 * (half.x + half.y)),
            half.x * d + Vec3::Y * signs * half,
        ),
    }
}

/// Generates unit vectors that are well away from the axes, where a normal would snap to a face's.
/// Half of them are perpendicular to Y, and so meet a side or an edge.
fn oblique() -> impl Strategy<Value = Vec3> {
    (vector(0.15, 1.0), vector(-1.0, 1.0), any::<bool>()).prop_map(|(v, signs, level)| {
        (v * signs.signum() * vec3(1.0, level.into(), 1.0)).normalize()
    })
}

proptest! {
    #![proptest_config(seeded(3))]

    /// Two convex shapes whose furthest points face each other along a direction have that normal.
    #[test]
    fn normals_on_rims_and_sides_are_exact(
        cases in prop::collection::vec((0..4_u32, [vector(0.3, 0.6), vector(0.3, 0.6)], [oblique(), oblique()], 0.2_f32..2.9), 300),
    ) {
        const GAP: f32 = 0.01;
        for mut world in worlds(space()) {
            for (k, &(kind, halves, [normal, local], twist)) in cases.iter().enumerate() {
                let origin = 4.0 * vec3((k % 7) as f32 - 3.0, (k / 7 % 7) as f32 - 3.0, (k / 49) as f32 - 3.0);
                let (shape, support) = shape_and_support(kind, halves[1], local);
                let rotation = Quat::from_axis_angle(normal, twist) * Quat::from_rotation_arc(local, -normal);
                let offset = cylinder_support(halves[0], normal) + GAP * normal - rotation * support;
                world.put(solid(elliptic(halves[0]), origin));
                world.put(solid(shape, origin + offset).rotation(rotation.normalize()));
            }
            world.step().unwrap();
            let memory = download(&mut world, &[Buffer::Pairs, Buffer::Manifolds]).unwrap();
            // The AABBs of neighbouring cases may overlap too.
            let own = memory.pairs.iter().zip(&memory.manifolds).filter(|(pair, _)| pair.a / 2 == pair.b / 2);
            prop_assert_eq!(own.clone().count(), cases.len());
            for (pair, manifold) in own {
                let case = cases[pair.a as usize / 2];
                let normal = if pair.a < pair.b { manifold.normal } else { -manifold.normal };
                prop_assert!(normal.distance(case.2[0]) < 3e-4, "{}: {:?}", normal, case);
                prop_assert!((manifold.separation.min_element() - GAP).abs() < 5e-4, "{}: {:?}", manifold.separation, case);
            }
        }
    }

    #[test]
    fn casts_and_overlaps_meet_the_round_surface(half in vector(0.3, 2.0), normal in oblique()) {
        let (point, all) = (cylinder_support(half, normal), QueryFilter::default());
        let toward = Ray::new(point + 3.0 * normal, -normal);
        for mut world in worlds(space()) {
            world.put(Body::fixed().collider(elliptic(half)));
            let hit = world.cast_shape(&Collider::sphere(0.5), toward, all).unwrap().unwrap();
            near(hit.distance, 2.5, 1e-4);
            near3(hit.normal, normal, 1e-4);
            for (radius, count) in [(2.999, 0), (3.001, 1)] {
                let overlaps = world.overlap(&Collider::sphere(radius), point + 3.0 * normal, all);
                prop_assert_eq!(overlaps.unwrap().len(), count);
            }

            let side = normal.with_y(0.0).normalize();
            let on_side = cylinder_support(half, side);
            let hit = world.cast_ray(Ray::new(on_side + 3.0 * side, -side), all).unwrap().unwrap();
            near(hit.distance, 3.0, 1e-5);
            near3(hit.normal, side, 1e-4);
            let down = |scale: f32| Ray::new((scale * on_side).with_y(5.0), Vec3::NEG_Y);
            near(world.cast_ray(down(0.999), all).unwrap().unwrap().distance, 5.0 - half.y, 1e-5);
            prop_assert!(world.cast_ray(down(1.001), all).unwrap().is_none());
            prop_assert!(world.cast_ray(Ray::new(Vec3::ZERO, side), all).unwrap().is_none());
        }
    }
}

#[test]
fn a_fast_disc_does_not_pass_through_a_thin_pole() {
    for mut world in worlds(space()) {
        world.put(Body::fixed().at([5.0, 0.0, 0.0]).collider(Collider::cylinder(0.005, 4.0)));
        let disc = solid(Collider::cylinder(0.05, 0.01), Vec3::ZERO).velocity(400.0 * Vec3::X);
        let disc = world.put(disc.collision_detection(CollisionDetection::Continuous));
        world.step().unwrap();
        near3(world.get(disc).position, [5.0 - 0.055, 0.0, 0.0], 1e-3);
    }
}

/// ∫ dV and ∫ r dV of `elliptic(half)` below `level`, summed over thin columns along its axis.
fn summed_volume_and_moment(half: Vec3, rotation: Quat, level: f32) -> (f32, Vec3) {
    const COLUMNS: u32 = 40_000;
    let axis = rotation * Vec3::Y * half.y;
    let axis = axis * axis.y.signum();
    let (mut volume, mut moment) = (0.0, glam::DVec3::ZERO);
    for k in 0..COLUMNS {
        // A sunflower spiral covers the disc evenly.
        let (sin, cos) = (f64::from(k) * 2.399_963_229_728_653).sin_cos();
        let radius = ((k as f32 + 0.5) / COLUMNS as f32).sqrt();
        let center = rotation * (radius * vec3(cos as f32, 0.0, sin as f32) * half);
        let top = ((level - center.y) / axis.y.max(1e-9)).clamp(-1.0, 1.0);
        let column = f64::from((top + 1.0) * PI * half.element_product() / COLUMNS as f32);
        volume += column;
        moment += (center + 0.5 * (top - 1.0) * axis).as_dvec3() * column;
    }
    (volume as f32, moment.as_vec3())
}

#[test]
fn displacement_matches_a_sum_over_columns_at_any_tilt_and_roll() {
    let mut cases = Vec::new();
    for half in [vec3(0.5, 0.8, 0.5), vec3(0.9, 0.1, 0.4)] {
        for (k, tilt) in [0.0, 0.002, 0.4, 1.2, FRAC_PI_2, 2.5].into_iter().enumerate() {
            let rotation = Quat::from_rotation_z(tilt) * Quat::from_rotation_y(k as f32);
            cases.extend([-0.3, 0.05, 0.45].map(|level| (half, rotation, level)));
        }
    }
    for mut world in worlds(earth().water(Water::at(0.0))) {
        for (k, &(half, rotation, level)) in cases.iter().enumerate() {
            world.put(solid(elliptic(half), [3.0 * k as f32, -level, 0.0]).rotation(rotation));
        }
        world.step().unwrap();
        let memory = download(&mut world, &[Buffer::BuoyancyStates]).unwrap();
        for (buoyancy, &(half, rotation, level)) in memory.buoyancy_states.iter().zip(&cases) {
            let whole = 2.0 * PI * half.element_product();
            let (volume, moment) = summed_volume_and_moment(half, rotation, level);
            near(buoyancy.volume, volume, 5e-4 * whole);
            near3(buoyancy.moment, moment, 5e-4 * whole);
            // The waterplane's area and first moments are the rates at which those grow with the
            // level.
            let [below, above] =
                [-0.01, 0.01].map(|rise| summed_volume_and_moment(half, rotation, level + rise));
            let rates = (above.1 - below.1).with_y(above.0 - below.0) / 0.02;
            near3(buoyancy.waterplane, [rates.y, rates.x, rates.z], 0.03);
        }
    }
}

#[test]
fn a_floating_log_has_no_preferred_roll_angle() {
    for mut world in worlds(earth().water(Water::at(0.0))) {
        let rotations = [0.0, 0.05, 0.8].map(|roll| lying() * Quat::from_rotation_y(roll));
        let logs = rotations.iter().enumerate().map(|(k, &rotation)| {
            solid(Collider::cylinder(0.2, 2.0), [k as f32, 0.1, 0.0])
                .rotation(rotation)
                .density(500.0)
        });
        let logs = world.add_bodies(logs).unwrap();
        world.run(0.3);
        let bobbing = world.states(&logs).unwrap();
        bobbing.iter().for_each(|state| near(state.position.y, bobbing[0].position.y, 1e-5));
        world.run(5.0);
        for (state, rotation) in world.states(&logs).unwrap().iter().zip(rotations) {
            near(state.position.y, 0.0, 1e-3);
            near3(state.rotation * Vec3::X, rotation * Vec3::X, 1e-3);
        }
    }
}

#[test]
fn the_backends_agree_on_piles_of_cylinders() {
    let Some(gpu) = gpu() else { return };
    for ground in [
        "position = [0, -0.5, 0]\ncollider = { shape = 'box', size = [20, 1, 20] }",
        "position = [0, -30, 0]\ncollider = { shape = 'sphere', radius = 30 }",
    ] {
        let scene = parse(&format!(
            "world = {{ substeps = 1 }}
            water = {{ height = 0.3 }}
            [[body]]
            kind = 'static'
            {ground}
            [[body]]
            position = [0, 0.7, 0]
            density = 2000
            collider = {{ shape = 'cylinder', radius = 0.4, height = 0.7, scale = [1, 1, 0.8] }}
            repeat = {{ grid = [2, 4, 2], spacing = [1.1, 1.1, 1.1], rotation_jitter = [180, 180, 180] }}"
        ));
        let report = compare::run(&scene, gpu, 70, || ()).unwrap();
        assert!(report.passed(), "{:?}", report.difference);
    }
}
