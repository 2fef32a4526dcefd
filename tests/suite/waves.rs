//! Checks waves, currents, water drag and floaters against hydrostatics and linear (Airy) wave
//! theory.

use std::f32::consts::{PI, TAU};

use crate::support::*;

/// Returns an empty world with `water` on each backend.
fn sea(water: Water) -> impl Iterator<Item = World> {
    worlds(earth().water(water))
}

/// Water with a single wave that travels toward +X.
fn swell(amplitude: f32, wavelength: f32) -> Water {
    Water::at(0.0).wave(Wave::new(amplitude, wavelength, [1.0, 0.0]))
}

/// The surface elevation of [`swell`]: A sin(k x − ω t), with the deep-water dispersion relation ω
/// = √(g k).
fn height(amplitude: f32, wavelength: f32, x: f32, time: f32) -> f32 {
    let k = TAU / wavelength;
    amplitude * (k * x - (G * k).sqrt() * time).sin()
}

fn block(size: [f32; 3], at: [f32; 3], density: f32) -> Body {
    solid(Collider::cuboid(size), at).density(density)
}

#[test]
fn wave_phase_does_not_drift_over_six_hours() {
    let water = Water::at(2.0).wave(Wave::new(0.1, 3.0, [3.0, 4.0]).phase(1.0));
    let mut world = World::new(earth().timestep(0.75).water(water), Backend::Cpu).unwrap();
    world.run(6.0 * 3600.0);
    let k = std::f64::consts::TAU / 3.0;
    let angle = k * (0.6 * 7.0 - 0.8 * 2.0) - (f64::from(G) * k).sqrt() * 6.0 * 3600.0 + 1.0;
    near(world.water_height([7.0, 0.0, -2.0]).unwrap(), 2.0 + 0.1 * angle.sin() as f32, 2e-6);
}

#[test]
fn wind_waves_have_the_pierson_moskowitz_significant_height() {
    let heights = |seed| {
        let water = Water::at(0.0).wind(10.0, [1.0, 1.0], seed);
        let world = World::new(earth().water(water), Backend::Cpu).unwrap();
        let at =
            |k: u32| world.water_height([(k % 100) as f32 * 37.1, 0.0, (k / 100) as f32 * 41.3]);
        (0..10_000).map(|k| at(k).unwrap()).collect::<Vec<f32>>()
    };
    let deviation = (heights(1).iter().map(|h| h * h).sum::<f32>() / 10_000.0).sqrt();
    // The significant wave height is 4 σ, and 0.21 U² / g in a fully developed sea.
    near(4.0 * deviation, 0.21 * 100.0 / G, 0.1);
    assert!(heights(1) == heights(1) && heights(1) != heights(2));
}

#[test]
fn floating_bodies_follow_a_long_wave_and_submerged_ones_its_orbital_velocity() {
    for mut world in sea(swell(0.3, 40.0)) {
        let corners = [[-0.5, 0.0, -0.5], [0.5, 0.0, -0.5], [-0.5, 0.0, 0.5], [0.5, 0.0, 0.5]];
        let buoy =
            Body::dynamic().at([0.0, 0.0, 10.0]).floaters(Floaters::new(corners).power(500.0));
        let foam = block([1.0, 0.1, 1.0], [0.0, 0.05, 5.0], 1.2);
        let riders =
            world.add_bodies([block([1.0, 0.4, 1.0], [0.0; 3], 500.0), foam, buoy]).unwrap();
        let diver = world.put(ball([0.0, -5.0, 20.0]).density(1000.0));
        world.run(8.0);
        for quarter in 1..=4 {
            world.run(1.25);
            let time = 8.0 + 1.25 * quarter as f32;
            for (state, freeboard) in world.states(&riders).unwrap().iter().zip([0.0, 0.05, -0.005])
            {
                near(state.position.y - freeboard, height(0.3, 40.0, state.position.x, time), 0.02);
            }
            // The orbital speed decays with depth as A ω e^(k y).
            let (k, state) = (TAU / 40.0, world.get(diver));
            near(
                state.velocity.length(),
                0.3 * (G * k).sqrt() * (k * state.position.y).exp(),
                0.015,
            );
        }
    }
}

#[test]
fn a_long_hulls_displacement_integrates_the_wave_along_its_length() {
    for wavelength in [7.0, 13.0, 30.0] {
        for mut world in sea(Water::at(0.0).wave(Wave::new(0.1, wavelength, [1.0, 0.0]).phase(1.0)))
        {
            world.put(block([20.0, 2.0, 3.0], [0.0; 3], 500.0));
            let log = solid(Collider::capsule(1.5, 23.0), [0.0, 0.0, 10.0]);
            world.put(log.rotation(Quat::from_rotation_z(0.5 * PI)));
            world.step().unwrap();
            let states = download(&mut world, &[Buffer::BuoyancyStates]).unwrap().buoyancy_states;
            let log_beam = |x: f32| 2.0 * (2.25 - (x.abs() - 10.0).max(0.0).powi(2)).sqrt();
            type Beam<'a> = &'a dyn Fn(f32) -> f32;
            // Each hull's half length, its beam at the waterline, and its displacement in still
            // water.
            let hulls: [(f32, Beam, f32); 2] =
                [(10.0, &|_| 3.0, 60.0), (11.5, &log_beam, 0.5 * PI * 2.25 * 22.0)];
            for (state, (half_length, beam, still_volume)) in states.iter().zip(hulls) {
                // The midpoint rule over 2,000 slices, each of volume beam × elevation × dx.
                let stations = (0..2000).map(|k| half_length * ((k as f32 + 0.5) / 1000.0 - 1.0));
                let slice = |x: f32| {
                    beam(x) * 0.1 * (TAU * x / wavelength + 1.0).sin() * half_length / 1000.0
                };
                near(state.volume - still_volume, stations.clone().map(slice).sum(), 0.1);
                near(state.moment.x, stations.map(|x| x * slice(x)).sum(), 0.6);
            }
        }
    }
}

#[test]
fn heave_and_roll_have_their_hydrostatic_periods_and_a_top_heavy_hull_capsizes() {
    for mut world in sea(Water::at(0.0).drag(0.0)) {
        let hull = |z: f32| block([3.0, 1.0, 6.0], [0.0, 0.0, z], 500.0);
        let heaving = world.put(hull(0.0).at([0.0, 0.05, 0.0]));
        let rolling = world.put(hull(10.0).rotation(Quat::from_rotation_z(0.02)));
        // For a beam B and a draft T, the metacentre is B² / (12 T) − T / 2 = 1.25 m above the
        // middle. A hull is stable if its centre of mass is below that.
        let [stable, top_heavy] = [(20.0, 1.15), (30.0, 1.7)].map(|(z, y)| {
            world.put(hull(z).center_of_mass([0.0, y, 0.0]).rotation(Quat::from_rotation_z(0.02)))
        });
        let up_heights = (0..180).map(|_| {
            world.step().unwrap();
            (world.get(top_heavy).rotation * Vec3::Y).y
        });
        assert!(up_heights.fold(1.0, f32::min) < -0.5);
        // Heave has ω² = g / T. Roll has ω² = g GM / r², with r² = (3² + 1²) / 12.
        near(world.get(heaving).position.y, 0.05 * (3.0 * (G / 0.5).sqrt()).cos(), 0.002);
        let roll = (world.get(rolling).rotation * Vec3::X).y;
        near(roll, 0.02 * (3.0 * (G * 1.25 * 12.0 / 10.0).sqrt()).cos(), 0.001);
        near((world.get(stable).rotation * Vec3::Y).y, 1.0, 0.001);
    }
}

#[test]
fn water_drag_depends_on_direction_and_never_reverses_motion() {
    for mut world in worlds(space().water(Water::at(100.0))) {
        let plank = |z: f32| block([2.0, 0.1, 1.0], [0.0, 0.0, z], 1000.0);
        let edgewise = world.put(plank(0.0).velocity(0.01 * Vec3::X));
        let flat = world.put(plank(5.0).velocity(0.01 * Vec3::Y));
        let foam = world.put(plank(10.0).density(0.5).velocity([30.0, 30.0, 0.0]));
        for _ in 0..30 {
            world.step().unwrap();
            assert!(world.get(foam).velocity.min_element() >= -1e-6);
        }
        // Slow motion decays as e^(−0.75 t / L), for the body's length L along the motion.
        near(world.get(edgewise).velocity.x, 0.01 * (-0.5 * 0.75 / 2.0_f32).exp(), 1e-4);
        near(world.get(flat).velocity.y, 0.01 * (-0.5 * 0.75 / 0.1_f32).exp(), 1e-4);
    }
}

#[test]
fn floating_bodies_sleep_only_on_still_water() {
    let waters = [Water::at(0.0), Water::at(0.0).current([0.01, 0.0, 0.0]), swell(0.002, 50.0)];
    for (k, water) in waters.into_iter().enumerate() {
        for mut world in worlds(Settings::default().water(water)) {
            let float = world.put(block([2.0, 0.5, 2.0], [0.0; 3], 500.0));
            world.put(ground().at([200.0, 5.0, 0.0]));
            let ashore = world.put(cube([200.0, 6.0, 0.0]));
            world.run(1.5);
            assert_eq!([world.get(float).asleep, world.get(ashore).asleep], [k == 0, true]);
        }
    }
}

#[test]
fn a_hull_that_is_starting_to_capsize_does_not_fall_asleep() {
    for mut world in worlds(Settings::default().water(Water::at(0.0))) {
        let hull = block([3.0, 1.0, 6.0], [0.0; 3], 500.0).center_of_mass([0.0, 1.45, 0.0]);
        let hull = world.put(hull.rotation(Quat::from_rotation_z(0.01)));
        world.run(12.0);
        assert!((world.get(hull).rotation * Vec3::Y).y < 0.0);
    }
}

#[test]
fn a_current_carries_hulls_and_floaters_at_its_velocity() {
    for mut world in sea(Water::at(0.0).current([1.0, 0.0, -0.5])) {
        let buoy = Body::dynamic().at([0.0, 0.0, 9.0]).floaters(Floaters::new([Vec3::ZERO]));
        let bodies = world.add_bodies([block([1.0, 0.3, 1.0], [0.0; 3], 400.0), buoy]).unwrap();
        world.run(8.0);
        world
            .states(&bodies)
            .unwrap()
            .iter()
            .for_each(|state| near3(state.velocity, [1.0, 0.0, -0.5], 0.01));
    }
}

#[test]
fn a_platform_on_floaters_tilts_under_a_load_and_capsizes_under_too_much() {
    for mut world in sea(Water::at(0.0)) {
        let corners = [[-1.0, 0.0, -1.0], [1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, 1.0]];
        let floaters = Floaters::new(corners).power(200.0).underwater_drag(3.0, 3.0);
        let platform = |z| {
            solid(Collider::cuboid([4.0, 0.1, 4.0]), [0.0, 0.0, z])
                .mass(10.0)
                .floaters(floaters.clone())
        };
        let bodies = world.add_bodies([platform(0.0), platform(10.0)]).unwrap();
        let mut min_up_y: f32 = 1.0;
        for _ in 0..360 {
            for (&body, weight) in bodies.iter().zip([10.0, 300.0]) {
                let state = world.get(body);
                let point = state.position + state.rotation * vec3(1.8, 0.05, 0.0);
                world
                    .body(body)
                    .unwrap()
                    .add_force_at_position([0.0, -weight, 0.0], point, ForceMode::Force)
                    .unwrap();
            }
            world.step().unwrap();
            min_up_y = min_up_y.min((world.get(bodies[1]).rotation * Vec3::Y).y);
        }
        let state = world.get(bodies[0]);
        // Four floaters of 200 N/m at x = ±1 give 800 N/m in heave and 800 N·m/rad in roll.
        near(state.position.y, -(10.0 * G + 10.0) / 800.0, 0.001);
        near((state.rotation * Vec3::X).y, -10.0 * 1.8 / 800.0, 0.001);
        assert_eq!(world.wetness(&bodies).unwrap()[0].floaters, 4);
        assert!(min_up_y < 0.3, "{min_up_y}");
    }
}

#[test]
fn bodies_report_their_submerged_fraction_and_water_enter_and_exit_events() {
    for mut world in worlds(earth().events(true).initial_contacts(0)) {
        let body = world.put(
            Body::kinematic()
                .at([0.0, 1.01, 0.0])
                .velocity(-Vec3::Y)
                .collider(Collider::cuboid(Vec3::ONE)),
        );
        assert_eq!(world.wetness(&[body]).unwrap()[0].share, 0.0);
        world.set_settings(world.settings().clone().water(Water::at(0.0))).unwrap();
        world.run(46.0 * DT);
        near(world.wetness(&[body]).unwrap()[0].share, 0.24, 1e-4);
        world.set_settings(world.settings().clone().water(None)).unwrap();
        world.run(3.0 * DT);
        let events: Vec<_> =
            world.take_events().unwrap().iter().map(|event| (event.step, event.kind)).collect();
        assert_eq!(events, [(32, EventKind::WaterEnter), (47, EventKind::WaterExit)]);
        assert_eq!(
            (world.wetness(&[body]).unwrap()[0].share, world.water_height(Vec3::ZERO)),
            (0.0, None)
        );
    }
}

#[test]
fn invalid_water_and_floater_settings_are_refused_with_their_key() {
    for (text, key) in [
        (
            "water.waves = [{ amplitude = 1, wavelength = 9 }, { amplitude = 1, wavelength = 0 }]",
            "waves[1].wavelength",
        ),
        (
            "water.waves = [{ amplitude = 1, wavelength = 9, direction = [1, 0, 0] }]",
            "needs 2 numbers",
        ),
        ("water.wind = { speed = 3, direction = [0, 0] }", "water.wind.direction"),
        ("water.current = [nan, 0, 0]", "water.current"),
        ("body = [{ floaters = { points = [[inf, 0, 0]] } }]", "floaters.points"),
        ("body = [{ floaters = { power = -1 } }]", "floaters.power"),
    ] {
        let error = Scene::parse(text, &SceneOptions::default()).unwrap_err().to_string();
        assert!(error.contains(key), "{error}");
    }
}

#[test]
fn stiff_floaters_come_to_rest() {
    for mut world in sea(Water::at(0.0)) {
        let corners = [[-1.0, 0.0, -1.0], [1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, 1.0]];
        let raft = |power: f32| {
            let body = solid(Collider::cuboid([2.0, 0.2, 2.0]), [power.ln() * 20.0, 1.0, 0.0]);
            body.rotation(Quat::from_rotation_z(0.2)).floaters(Floaters::new(corners).power(power))
        };
        let powers = [100.0, 300.0, 1e3, 1e4];
        let rafts = world.add_bodies(powers.map(raft)).unwrap();
        world.run(10.0);
        for (state, power) in world.states(&rafts).unwrap().iter().zip(powers) {
            // At rest the four floaters carry the weight: 4 × power × depth = m g.
            near(state.position.y, -G / (4.0 * power), 0.005);
            near3(state.angular_velocity, Vec3::ZERO, 0.2);
        }
    }
}

#[test]
fn a_ship_does_not_fall_asleep_heeled() {
    for mut world in worlds(Settings::default().water(Water::at(0.0))) {
        let ship = world
            .put(block([16.0, 6.0, 100.0], [0.0; 3], 500.0).rotation(Quat::from_rotation_z(0.05)));
        world.run(5.0);
        assert!(!world.get(ship).asleep);
    }
}

#[test]
fn water_drag_decays_sliding_and_yaw_at_one_rate_whatever_the_density() {
    for mut world in sea(Water::at(0.0)) {
        let board = |z: f32, density: f32| {
            block([2.0, 0.05, 2.0], [0.0, 0.025 - 5e-5 * density, z], density)
        };
        let sliding = world
            .add_bodies(
                [board(0.0, 500.0), board(5.0, 5.0)].map(|body| body.velocity(0.01 * Vec3::X)),
            )
            .unwrap();
        let yawing =
            world.put(block([2.0, 1.0, 2.0], [0.0, 0.0, 10.0], 500.0).angular_velocity(Vec3::Y));
        world.run(1.0);
        // e^(−0.75 t / L), with t = 1 s and L = 2 m.
        let decay = (-0.75_f32 / 2.0).exp();
        world
            .states(&sliding)
            .unwrap()
            .iter()
            .for_each(|state| near(state.velocity.x, 0.01 * decay, 2e-4));
        near(world.get(yawing).angular_velocity.y, decay, 0.02);
    }
}

#[test]
fn changing_gravity_keeps_the_wave_phase() {
    let mut world = World::new(earth().water(swell(1.0, 30.0)), Backend::Cpu).unwrap();
    world.run(20.0);
    let before = world.water_height(Vec3::X);
    world.set_settings(world.settings().clone().gravity([0.0, -3.0, 0.0])).unwrap();
    assert_eq!(world.water_height(Vec3::X), before);
}

#[test]
fn an_action_changes_only_the_floater_keys_that_it_names() {
    let scene = parse(
        "water = {}
        world.sleep = false
        body = [{ name = 'a', floaters = { points = [[-1, 0, 0], [1, 0, 0]] } }]
        action = [{ body = 'a', set = { floaters = { power = 50 } } }, { at = 6, body = 'a', set = { floaters = { points = [] } } }]",
    );
    for mut playback in playbacks(&scene) {
        let body = playback.body("a").unwrap();
        (0..360).for_each(|_| playback.step().unwrap());
        near(playback.world().get(body).position.y, -G / 100.0, 1e-3);
        (0..60).for_each(|_| playback.step().unwrap());
        near(playback.world().get(body).velocity.y, -G, 0.05);
    }
}
