//! Spectra, finite depth, the ramp, and actions that change the sea.

use std::f32::consts::TAU;

use crate::support::*;

/// The height of the surface at these points, after each of `steps` steps.
fn gauges<const N: usize>(
    playback: &mut Playback,
    points: [[f32; 3]; N],
    steps: usize,
) -> [Vec<f32>; N] {
    let mut records = [const { Vec::new() }; N];
    for _ in 0..steps {
        playback.step().unwrap();
        for (record, point) in records.iter_mut().zip(points) {
            record.push(playback.world().water_height(point).unwrap());
        }
    }
    records
}

/// The host computes the surface, so one backend will do.
fn start(scene: &str) -> Playback {
    parse(scene).start(Backend::Cpu).unwrap()
}

fn correlation(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

fn significant_height(record: &[f32]) -> f32 {
    4.0 * (record.iter().map(|y| y * y).sum::<f32>() / record.len() as f32).sqrt()
}

#[test]
fn a_spectrum_has_its_height_and_period_and_does_not_repeat_within_an_hour() {
    let mut sea = start(
        "world.timestep = 0.5\nwater.spectrum = { significant_height = 2, peak_period = 8, seed = 3 }",
    );
    let [record] = gauges(&mut sea, [[0.0; 3]], 8400);
    near(significant_height(&record), 2.0, 0.06);
    // JONSWAP's mean time between upward crossings is its peak period over 1.29.
    near(4200.0 * 2.0 / zero_crossings(&record).len() as f32, 8.0 / 1.29, 0.3);
    let likeness = (120..7200).map(|lag| correlation(&record[..1200], &record[lag..lag + 1200]));
    assert!(likeness.fold(0.0, f32::max) < 0.6);
}

#[test]
fn crests_are_long_unless_the_spectrum_is_spread() {
    for (spread, expected) in [(0, 1.0), (30, 0.0)] {
        let spectrum = format!(
            "significant_height = 2, peak_period = 8, direction = [0, 1], spread = {spread}"
        );
        let mut sea = start(&format!("world.timestep = 1\nwater.spectrum = {{ {spectrum} }}"));
        let [here, along_the_crest] = gauges(&mut sea, [[0.0; 3], [300.0, 0.0, 0.0]], 2000);
        near(correlation(&here, &along_the_crest), expected, 0.2);
    }
}

/// A small, neutral body moves with the water: in ellipses that flatten toward the seabed.
#[test]
fn waves_feel_the_depth() {
    let (amplitude, k, depth) = (0.05, TAU / 40.0, 5.0_f32);
    let rate = (G * k * (k * depth).tanh()).sqrt();
    let water = Water::at(0.0).model(WaterModel::Marine).depth(depth).wave(Wave::new(
        amplitude,
        40.0,
        [1.0, 0.0],
    ));
    for mut world in worlds(earth().water(water)) {
        let vertical = amplitude * rate * (k * 1.5).sinh() / (k * depth).sinh();
        let drifter = world.put(
            solid(Collider::sphere(0.1), [0.0, -3.5, 0.0])
                .density(1000.0)
                .velocity([0.0, -vertical, 0.0]),
        );
        let track = &tracks(&mut world, &[drifter], 5.0)[0];
        let crossings = zero_crossings(&Vec::from_iter(track.iter().map(|state| state.velocity.y)));
        near(2.0 * (crossings[1] - crossings[0]), TAU / rate, 0.1);
        let greatest =
            |axis: usize| track.iter().map(|state| state.velocity[axis].abs()).fold(0.0, f32::max);
        near(greatest(1), vertical, 0.04 * vertical);
        near(greatest(0), vertical / (k * 1.5).tanh(), 0.15 * vertical);
    }
}

#[test]
fn a_ramp_grows_the_waves_from_nothing() {
    let waves =
        "world.timestep = 0.1\nwater.waves = [{ amplitude = 1, wavelength = 30, phase = 70 }]\n";
    let [[full], [ramped]] = ["", "water.ramp = 10"]
        .map(|ramp| gauges(&mut start(&[waves, ramp].concat()), [[0.0; 3]], 120));
    near(ramped[0], 0.0, 1e-3);
    near(ramped[49], 0.5 * full[49], 1e-5);
    assert_eq!(ramped[100..], full[100..]);
}

/// Far from the origin, a wavelength that changed would sweep crests past at any speed.
#[test]
fn a_sea_changes_evenly_and_without_a_jolt_however_far_away() {
    let mut sea = start(
        "world.timestep = 0.1
        water.spectrum = { significant_height = 1, peak_period = 6 }
        action = [
            { at = 10, until = 40, water.spectrum = { significant_height = 3, peak_period = 10, direction = [0, 1] } },
            { at = 20, until = 60, water.height = 4 },
        ]",
    );
    let [far] = gauges(&mut sea, [[3000.0, 0.0, 2000.0]], 400);
    let accelerations = far.windows(3).map(|y| (y[0] - 2.0 * y[1] + y[2]).abs() / 0.01);
    assert!(accelerations.fold(0.0, f32::max) < 0.4 * G);
    let area = (0..2500).map(|k| [97.0 * (k % 50) as f32, 0.0, 89.0 * (k / 50) as f32]);
    let heights = Vec::from_iter(area.map(|point| sea.world().water_height(point).unwrap() - 2.0));
    near(significant_height(&heights), 3.0, 0.4);
    let water = sea.world().settings().get_water().unwrap();
    assert_eq!((water.get_height(), water.get_fading_from()), (2.0, None));
}

#[test]
fn a_fade_begins_with_the_earlier_sea_and_ends_with_the_later() {
    let sea =
        |amplitude, wavelength| Water::at(0.0).wave(Wave::new(amplitude, wavelength, [1.0, 0.0]));
    let (earlier, later) = (sea(0.5, 20.0), sea(0.2, 7.0));
    let height_in = |water: Water| {
        let world = World::new(Settings::default().water(water), Backend::Cpu).unwrap();
        world.water_height([3.0, 0.0, 1.0]).unwrap()
    };
    let fading = |progress| height_in(later.clone().fading_from(&earlier, progress));
    assert!((fading(0.0) - fading(1.0)).abs() > 0.05);
    near(fading(0.0), height_in(earlier.clone()), 1e-5);
    near(fading(1.0), height_in(later.clone()), 1e-5);
}

#[test]
fn a_tide_lifts_a_sleeping_crate() {
    let scene = parse(
        "water.model = 'marine'
        body = [{ name = 'crate', density = 500, collider = { shape = 'box', size = [2, 0.5, 2] } }]
        action = [{ at = 1, until = 11, water.height = 1 }]",
    );
    for mut playback in playbacks(&scene) {
        let body = playback.body("crate").unwrap();
        (0..60).for_each(|_| playback.step().unwrap());
        assert!(playback.world().get(body).asleep);
        (0..300).for_each(|_| playback.step().unwrap());
        near(playback.world().get(body).position.y, 0.5, 0.02);
    }
}

#[test]
fn a_mistake_in_the_water_is_named() {
    let mistakes = [
        ("water.model = 'ocean'", "marine"),
        ("water.depth = 0", "water.depth"),
        ("water.spectrum = { peak_period = 8 }", "needs `significant_height`"),
        ("water.spectrum = { significant_height = 8, peak_period = 2 }", "break"),
        ("water.spectrum = { significant_height = 1, peak_period = 8, spread = 200 }", "80°"),
        ("pool = [{ min = [0, 0, 0], max = [1, 0, 1] }]", "pool[0].max"),
        ("air.density = -1", "air.density"),
        ("action = [{ water.height = 1 }]", "needs a `[water]` table"),
        (
            "water = {}\naction = [{ until = 5, water.height = 1 }, { at = 3, water.height = 2 }]",
            "while `action[0]`",
        ),
        ("body = [{ hydrodynamics.added_mass = [0, -1, 0] }]", "hydrodynamics.added_mass"),
        ("body = [{ displacement = { shape = 'box', material = 'ice' } }]", "only displaces"),
        ("body = [{ collider = { shape = 'convex', parts = 'auto' } }]", "needs `file`"),
        ("body = [{ name = 'a' }]\njoint = [{ kind = 'rope', body = 'a' }]", "length"),
        (
            "body = [{ name = 'a' }]\njoint = [{ kind = 'rope', body = 'a', length = 1, weight = 1 }]",
            "weight",
        ),
    ];
    for (scene, expected) in mistakes {
        let error = Scene::parse(scene, &SceneOptions::default()).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    assert!(
        parse("water = {}\nbody = [{ hydrodynamics.damping = 1 }]").warnings()[0]
            .contains("marine")
    );
}
