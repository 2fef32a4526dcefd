//! Marine water against theory, a tank test and a panel code. `docs/water.md` has the sources.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use crate::support::*;

/// The undamped period and the damping ratio of a signal's first cycle.
fn period_and_damping(signal: &[f32]) -> (f32, f32) {
    let turns: Vec<f32> =
        signal.windows(3).filter(|s| (s[1] - s[0]) * (s[2] - s[1]) < 0.0).map(|s| s[1]).collect();
    let decrement = ((turns[0] - turns[1]) / (turns[1] - turns[2])).abs().ln();
    let (damping, crossings) = (decrement / decrement.hypot(PI), zero_crossings(signal));
    ((crossings[2] - crossings[0]) * (1.0 - damping * damping).sqrt(), damping)
}

/// A box at its floating level.
fn afloat(size: [f32; 3], density: f32) -> Body {
    solid(Collider::cuboid(size), [0.0, size[1] * (0.5 - density / 1000.0), 0.0]).density(density)
}

fn put_in_a_row(world: &mut World, bodies: impl IntoIterator<Item = Body>) -> Vec<BodyHandle> {
    let spread = |(k, body): (usize, Body)| {
        world.put(body.clone().at(body.get_position() + 30.0 * k as f32 * Vec3::Z))
    };
    bodies.into_iter().enumerate().map(spread).collect()
}

#[test]
fn shapes_heave_and_roll_as_the_panel_code_says() {
    let lying = Quat::from_rotation_z(FRAC_PI_2);
    let round =
        |collider: Collider, y: f32, density: f32| solid(collider, [0.0, y, 0.0]).density(density);
    let hull = |z: f32| Collider::cuboid([6.0, 1.0, 1.0]).at([0.0, 0.0, z]);
    // The body, and the panel code's period and damping ratio in heave.
    let heaving = [
        (afloat([1.0; 3], 500.0), 1.785, 0.039),
        (afloat([6.06, 2.5, 2.44], 400.0), 2.771, 0.083),
        (afloat([10.0, 1.0, 4.0], 500.0), 2.666, 0.19),
        (round(Collider::cylinder(1.0, 1.0), 0.0, 500.0), 1.999, 0.069),
        (round(Collider::cylinder(0.25, 4.0).rotation(lying), 0.0, 500.0), 1.123, 0.157),
        (round(Collider::capsule(0.5, 3.0).rotation(lying), 0.0, 500.0), 1.55, 0.142),
        (round(hull(-2.0), 0.2, 300.0).collider(hull(2.0)), 1.705, 0.071),
    ];
    // The same for the period of roll, with sway free.
    let rolling = [
        (afloat([10.0, 1.0, 4.0], 500.0), 2.293),
        (afloat([6.06, 2.5, 2.44], 400.0).center_of_mass([0.0, -0.55, 0.0]), 4.084),
    ];
    for mut world in worlds(marine()) {
        let heavers = heaving.iter().map(|(body, ..)| body.clone().velocity([0.0, 0.01, 0.0]));
        let rollers =
            rolling.iter().map(|(body, _)| body.clone().angular_velocity([0.01, 0.0, 0.0]));
        let bodies = put_in_a_row(&mut world, heavers.chain(rollers));
        let tracks = tracks(&mut world, &bodies, 6.8);
        for (track, &(_, period, damping)) in tracks.iter().zip(&heaving) {
            let measured =
                period_and_damping(&Vec::from_iter(track.iter().map(|state| state.velocity.y)));
            near(measured.0, period, 0.04 * period);
            near(measured.1, damping, 0.25 * damping);
        }
        for (track, &(_, period)) in tracks[heaving.len()..].iter().zip(&rolling) {
            let rates = Vec::from_iter(track.iter().map(|state| state.angular_velocity.x));
            near(period_and_damping(&rates).0, period, 0.04 * period);
        }
    }
}

#[test]
fn a_sphere_bobs_as_in_the_tank() {
    let settings = marine()
        .gravity([0.0, -9.82, 0.0])
        .water(Water::at(0.0).model(WaterModel::Marine).density(998.2));
    for mut world in worlds(settings) {
        let ball = world.put(solid(Collider::sphere(0.15), [0.0, 0.03, 0.0]).mass(7.056));
        let heights = Vec::from_iter(
            tracks(&mut world, &[ball], 1.6)[0].iter().map(|state| state.position.y),
        );
        let crossings = zero_crossings(&heights);
        near(crossings[2] - crossings[0], 0.76, 0.025);
        // Constant coefficients cannot do better: even the panel code's own give 0.58.
        near(heights[30..60].iter().copied().fold(0.0, f32::max) / 0.03, 0.629, 0.08);
    }
}

#[test]
fn a_container_heaves_in_waves_as_the_panel_code_says() {
    for (period, expected) in [(2.8, 1.38), (4.0, 1.05)] {
        let wave = Wave::new(0.01, G * period * period / TAU, [1.0, 0.0]);
        let water = Water::at(0.0).model(WaterModel::Marine).wave(wave).ramp(6.0);
        for mut world in worlds(earth().water(water).timestep(1.0 / 30.0)) {
            let container = world.put(afloat([6.06, 2.5, 2.44], 400.0).freeze_rotation(Axes::ALL));
            world.run(20.0);
            let heave = tracks(&mut world, &[container], period)[0]
                .iter()
                .map(|state| state.position.y - 0.25)
                .fold(0.0, f32::max);
            near(heave / 0.01, expected, 0.08 * expected);
        }
    }
}

/// A force, an impulse and a contact all meet the added mass, which for a sphere is half of the
/// displaced mass.
#[test]
fn added_mass_is_in_the_mass_matrix() {
    let displaced = 1000.0 * PI / 6.0;
    let neutral = |at: [f32; 3]| ball(at).mass(displaced);
    for mut world in worlds(marine().water(Water::at(0.0).model(WaterModel::Marine).drag(0.0))) {
        let light = world.put(ball([0.0, -30.0, 0.0]).density(100.0));
        let struck = world.put(neutral([10.0, -30.0, 0.0]));
        world.body(struck).unwrap().add_force([displaced, 0.0, 0.0], ForceMode::Impulse).unwrap();
        let hit = world.put(neutral([20.0, -30.0, 0.0]));
        world.put(
            neutral([18.99, -30.0, 0.0])
                .velocity([0.5, 0.0, 0.0])
                .buoyancy(false)
                .use_gravity(false),
        );
        world.run(0.2);
        near(world.get(light).velocity.y, 0.2 * G * 900.0 / 600.0, 0.01);
        near(world.get(struck).velocity.x, 1.0 / 1.5, 0.005);
        near(world.get(hit).velocity.x, 0.5 / 2.5, 0.005);
    }
}

/// A disc has the added mass 8 ρ r³ / 3 along its axis, and almost none across it.
#[test]
fn a_tilted_disc_rises_edgewise() {
    let (axis, collider) = (vec3(1.0, 1.0, 0.0).normalize(), Collider::cylinder(1.0, 0.04));
    let (mass, lift) = (60.0, (1000.0 * PI * 0.04 - 60.0) * G);
    for mut world in worlds(marine().water(Water::at(0.0).model(WaterModel::Marine).drag(0.0))) {
        let tilt = Quat::from_rotation_arc(Vec3::Y, axis);
        let disc = world.put(solid(collider.clone(), [0.0, -40.0, 0.0]).mass(mass).rotation(tilt));
        world.run(0.1);
        let velocity = world.get(disc).velocity;
        let added = 0.1 * lift * axis.y / velocity.dot(axis) - mass;
        near(added, 8000.0 / 3.0, 0.1 * 8000.0 / 3.0);
        assert!(velocity.reject_from(axis).length() > 30.0 * velocity.dot(axis));
    }
}

#[test]
fn a_solid_moves_alike_as_one_box_as_planks_and_as_a_hull() {
    let size = vec3(3.0, 0.6, 2.0);
    let plank = |k: u8| Collider::cuboid([0.5, 0.6, 2.0]).at([0.5 * f32::from(k) - 1.25, 0.0, 0.0]);
    let corners =
        (0..8).map(|k| size * (Vec3::from([1, 2, 4].map(|bit| f32::from(k & bit != 0))) - 0.5));
    let forms = [
        Body::dynamic().collider(Collider::cuboid(size)),
        (0..6).map(plank).fold(Body::dynamic(), Body::collider),
        Body::dynamic().collider(Collider::convex(&ConvexHull::new(corners).unwrap())),
    ];
    for mut world in worlds(marine()) {
        let start = |body: Body| {
            body.density(400.0).at([0.0, 0.1, 0.0]).rotation(Quat::from_rotation_x(0.05))
        };
        let bodies = put_in_a_row(&mut world, forms.clone().map(start));
        world.run(1.5);
        let states = world.states(&bodies).unwrap();
        for state in &states[1..] {
            near(state.position.y, states[0].position.y, 1e-3);
            near3(state.angular_velocity, states[0].angular_velocity, 3e-3);
        }
    }
}

#[test]
fn things_sink_at_their_terminal_speed() {
    // At twice the water's density, the weight in water is that of the water displaced.
    let terminal =
        |volume: f32, area: f32, coefficient: f32| (2.0 * G * volume / (coefficient * area)).sqrt();
    for mut world in worlds(marine()) {
        let sinker = |collider| solid(collider, [0.0, -2.0, 0.0]).density(2000.0);
        let given = Hydrodynamics::default().drag_coefficient([0.0, 2.0, 0.0]);
        let cube = sinker(Collider::cuboid([0.1; 3]));
        let bodies = put_in_a_row(
            &mut world,
            [sinker(Collider::sphere(0.05)), cube.clone(), cube.hydrodynamics(given)],
        );
        world.run(3.0);
        let expected =
            [terminal(0.2 / 3.0, 1.0, 0.47), terminal(0.1, 1.0, 1.05), terminal(0.1, 1.0, 2.0)];
        for (body, expected) in bodies.into_iter().zip(expected) {
            near(-world.get(body).velocity.y, expected, 0.015 * expected);
        }
    }
}

#[test]
fn given_coefficients_replace_the_estimates() {
    let given = Hydrodynamics::default()
        .added_mass([0.0, 700.0, 0.0])
        .damping([0.0, 300.0, 0.0])
        .added_inertia([900.0, 0.0, 0.0])
        .angular_damping([200.0, 0.0, 0.0])
        .drag_coefficient(Vec3::ZERO);
    for mut world in worlds(marine()) {
        let slab = afloat([2.0, 0.5, 2.0], 500.0).hydrodynamics(given);
        let slab = world.put(slab.velocity([0.0, 0.02, 0.0]).angular_velocity([0.02, 0.0, 0.0]));
        let track = &tracks(&mut world, &[slab], 3.5)[0];
        // The stiffness, the mass with what is added, and the damping: in heave, and in roll.
        let heave = (4000.0 * G, 1700.0, 300.0, Vec::from_iter(track.iter().map(|s| s.velocity.y)));
        let roll = (
            1000.0 * G * (16.0 / 12.0 - 0.125),
            1000.0 * 4.25 / 12.0 + 900.0,
            200.0,
            Vec::from_iter(track.iter().map(|s| s.angular_velocity.x)),
        );
        for (stiffness, mass, damping, signal) in [heave, roll] {
            let (rate, measured) = ((stiffness / mass).sqrt(), period_and_damping(&signal));
            near(measured.0, TAU / rate, 0.005 * TAU / rate);
            near(measured.1, damping / (2.0 * mass * rate), 0.002);
        }
    }
}

#[test]
fn from_air_to_lead_nothing_gains_energy_and_all_comes_to_rest() {
    let shapes = [
        Collider::cuboid([1.5, 0.3, 1.0]),
        Collider::cuboid([2.0, 0.02, 1.0]),
        Collider::sphere(0.2),
    ];
    let dropped = |density: f32| {
        shapes.clone().map(|shape| {
            solid(shape, [0.0, 2.0, 0.0])
                .density(density)
                .rotation(Quat::from_scaled_axis(vec3(0.3, 0.2, 0.5)))
        })
    };
    for mut world in worlds(marine()) {
        let bodies =
            put_in_a_row(&mut world, [1.2, 30.0, 500.0, 11_340.0].into_iter().flat_map(dropped));
        for (k, track) in tracks(&mut world, &bodies, 12.0).iter().enumerate() {
            assert!(
                track[60..].iter().all(|state| state.position.y < 1.0),
                "{k} was thrown back up"
            );
            let speed = track.last().unwrap().velocity.length();
            assert!(speed < if k < 9 { 0.3 } else { 20.0 }, "{k} ends at {speed} m/s");
        }
    }
}

/// A cube that is half under has 0.5 m² in the flow, and 0.01 m² more for skin friction.
#[test]
fn the_load_of_a_current_is_quadratic_and_at_a_crawl_linear() {
    for (current, speed_product) in [(0.5, 0.5 * 0.5), (0.05, 0.05 * 0.2)] {
        let sea = Water::at(0.0).model(WaterModel::Marine).current([current, 0.0, 0.0]);
        for mut world in worlds(earth().water(sea)) {
            let body = world.put(afloat([1.0; 3], 500.0));
            let holder = world.add_joint(body, None, Joint::fixed()).unwrap();
            world.run(1.0);
            let load = 500.0 * 1.05 * 0.51 * speed_product;
            near(-world.joint_states(&[holder]).unwrap()[0].force.x, load, 0.02 * load);
        }
    }
}

/// A flat bottom that hits the surface shares its momentum with about 0.23 ρ L³ of water.
#[test]
fn a_slab_is_slowed_as_it_slams() {
    for mut world in worlds(
        marine().gravity(Vec3::ZERO).water(Water::at(0.0).model(WaterModel::Marine).drag(0.0)),
    ) {
        let slab =
            world.put(block([2.0, 1.0, 2.0], [0.0, 0.6, 0.0], 2000.0).velocity([0.0, -2.0, 0.0]));
        world.run(0.1);
        near(world.get(slab).velocity.y, -2.0 * 2000.0 / (2000.0 + 1820.0), 0.08);
    }
}

#[test]
fn waves_do_not_spin_a_ball_and_a_ship_does_not_fall_asleep_while_it_heaves() {
    let sea = Water::at(0.0).model(WaterModel::Marine).wave(Wave::new(0.3, 12.0, [1.0, 0.3]));
    for mut world in worlds(earth().water(sea)) {
        let ball = world.put(solid(Collider::sphere(0.1), Vec3::ZERO).density(100.0));
        world.run(4.0);
        near3(world.get(ball).angular_velocity, Vec3::ZERO, 0.1);
    }
    for mut world in worlds(marine().sleep(true).timestep(0.05)) {
        let ship = world.put(afloat([60.0, 20.0, 30.0], 500.0).at([0.0, 0.03, 0.0]));
        assert!(tracks(&mut world, &[ship], 6.0)[0].iter().all(|state| !state.asleep));
    }
}

/// By the conservation of momentum, the mean force of waves never points against them (Maruo 1960).
#[test]
fn a_buoy_a_raft_and_a_barge_drift_with_the_waves() {
    let sea =
        Water::at(0.0).model(WaterModel::Marine).wave(Wave::new(0.25, 15.0, [1.0, 0.0])).ramp(6.0);
    for mut world in worlds(earth().water(sea).timestep(1.0 / 30.0)) {
        let buoy = solid(Collider::sphere(1.0), Vec3::ZERO).mass(800.0);
        let bodies = put_in_a_row(
            &mut world,
            [buoy, afloat([2.0, 1.0, 2.0], 125.0), afloat([4.0, 1.0, 10.0], 500.0)],
        );
        world.run(40.0);
        for state in world.states(&bodies).unwrap() {
            assert!((0.3..20.0).contains(&state.position.x), "{}", state.position);
        }
    }
}

#[test]
fn the_marine_scenes_resume_from_a_snapshot_bit_for_bit() {
    // The sea is changing, and the crates are hitting the water.
    let rising =
        SceneOptions::default().set("action.0.at=0").set("action.0.water.spectrum.peak_period=9");
    let scenes = [
        Scene::open("containers", &rising).unwrap(),
        Scene::open("harbour", &SceneOptions::default()).unwrap(),
        built_in("drift", 50),
    ];
    for scene in &scenes {
        for (mut first, mut second) in playbacks(scene).zip(playbacks(scene)) {
            (0..25).for_each(|_| first.step().unwrap());
            second.restore(&first.snapshot().unwrap()).unwrap();
            (0..8).for_each(|_| first.step().and(second.step()).unwrap());
            assert_eq!(first.world().hash(), second.world().hash());
        }
    }
}
