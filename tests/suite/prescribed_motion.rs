//! Prescribed motions, and the loads that ride on them, against closed-form results.

use std::f64::consts::TAU;

use flotsam::glam::EulerRot;

use crate::support::*;

fn along_x(keys: &[(f64, f32)]) -> Vec<(f64, Vec3)> {
    keys.iter().map(|&(time, x)| (time, Vec3::X * x)).collect()
}

/// A slab with its top at y = 0.
fn table_of(material: Material, translation: Curve) -> Body {
    let slab = Collider::cuboid([40.0, 0.2, 4.0]).material(material);
    (Body::kinematic().at([0.0, -0.1, 0.0]).collider(slab))
        .motion(Motion::default().translation(translation))
}

fn pallet_of(material: Material) -> Body {
    solid(Collider::cuboid([1.2, 0.144, 0.8]).material(material), [0.0, 0.072, 0.0]).mass(100.0)
}

fn table(translation: Curve) -> Body {
    table_of(Material::default(), translation)
}

fn pallet() -> Body {
    pallet_of(Material::default())
}

#[test]
fn a_sine_moves_and_turns_a_body_about_its_origin() {
    let (amplitude, angles) = (vec3(0.1, 0.5, 0.0), vec3(0.3, 1.0, 0.2));
    let motion = Motion::default()
        .translation(Curve::sine(amplitude, 0.7, 1.0).unwrap())
        .rotation(Curve::sine(angles, 1.3, 0.0).unwrap());
    let (start, turned) = (vec3(5.0, 2.0, 1.0), Quat::from_rotation_x(0.4));
    for mut world in worlds(earth()) {
        let off_centre = Collider::sphere(0.5).at([2.0, 0.0, 0.0]);
        let body = Body::kinematic().at(start).rotation(turned).collider(off_centre);
        let body = world.put(body.motion(motion.clone()));
        for _ in 0..6 {
            world.run(0.35);
            let (time, state) = (world.steps() as f64 / 60.0, world.get(body));
            near3(state.position, start + amplitude * (TAU * time / 0.7 + 1.0).sin() as f32, 2e-5);
            let [x, y, z] = (angles * (TAU * time / 1.3).sin() as f32).to_array();
            let expected = Quat::from_euler(EulerRot::YXZ, y, x, z) * turned;
            near3(state.rotation * Vec3::ONE, expected * Vec3::ONE, 2e-5);
        }
    }
}

#[test]
fn a_sine_has_not_drifted_after_an_hour() {
    let mut world = World::new(earth().timestep(0.25), Backend::Cpu).unwrap();
    let body = world.put(table(Curve::sine(Vec3::X, 0.7, 0.0).unwrap()));
    world.run(3600.0);
    near(world.get(body).position.x, (TAU * 3600.0 / 0.7).sin() as f32, 1e-5);
}

#[test]
fn keys_are_integrated_exactly_and_hold_past_their_ends() {
    let ramp = along_x(&[(0.25, 0.0), (0.75, 4.0)]);
    // Each with its position after 1.5 s.
    let cases = [
        (Curve::keyframes(ramp.clone()), 4.0),
        (Curve::velocities(ramp.clone()), 1.0 + 4.0 * 0.75),
        (Curve::velocities(ramp.clone()).unwrap().looped(), 2.0),
        (Curve::accelerations(Vec3::X, ramp), 1.5 + 1.0 / 6.0 + 0.75 + 2.0 * 0.75 * 0.75),
    ];
    for mut world in worlds(earth()) {
        let add = |(curve, _): &(Result<Curve>, f32)| {
            let motion = Motion::default().translation(curve.as_ref().unwrap().clone());
            world.put(Body::kinematic().motion(motion))
        };
        let bodies = cases.each_ref().map(add);
        world.run(1.5);
        for (body, (_, x)) in bodies.into_iter().zip(&cases) {
            near3(world.get(body).position, [*x, 0.0, 0.0], 1e-5);
        }
    }
}

#[test]
fn keyframes_never_overshoot_and_samples_keep_their_accelerations() {
    let hold =
        Curve::keyframes(along_x(&[(0.0, 0.0), (0.1, 1.0), (2.0, 1.0), (3.0, 0.0)])).unwrap();
    assert!((10..=200).all(|k| hold.at(f64::from(k) / 100.0) == Vec3::X));

    let sampled = (0..=40).map(|k| f64::from(k) / 20.0);
    let curve = Curve::samples(sampled.map(|t| (t, Vec3::X * (TAU * t).sin() as f32))).unwrap();
    let [before, peak, after] = [1.24, 1.25, 1.26].map(|time| curve.at(time).x);
    near((before - 2.0 * peak + after) / 1e-4, -(TAU * TAU) as f32, 0.4);
}

#[test]
fn a_load_slips_only_when_the_braking_passes_its_static_friction() {
    // A load that slides stops within v² / 2 μ g, and the table within v × 1 s / 2.
    for (share, sliding_friction, slip) in [(0.45, 0.4, 0.0), (0.55, 0.5, 0.2698)] {
        let material = Material::default().friction(0.5, sliding_friction);
        for mut world in worlds(earth()) {
            let braking = Curve::velocities(along_x(&[(0.25, share * G), (1.25, 0.0)])).unwrap();
            let truck = world.put(table_of(material, braking));
            let load = world.put(pallet_of(material).velocity([share * G, 0.0, 0.0]));
            world.run(1.75);
            near(world.get(load).position.x - world.get(truck).position.x, slip, 0.003);
        }
    }
}

/// How far the top one of a stack of 24 t containers has moved on a deck that heels to this angle.
fn shift_on_heeling_deck(world: &mut World, friction: f32, count: u32, degrees: f32) -> f32 {
    let material = Material::default().friction(friction, friction);
    let heel = Curve::keyframes([(0.0, Vec3::ZERO), (6.0, Vec3::Z * degrees.to_radians())]);
    let deck = Body::kinematic().collider(Collider::cuboid([20.0, 1.0, 60.0]).material(material));
    let deck = world.put(deck.motion(Motion::default().rotation(heel.unwrap())));
    let container = Collider::cuboid([2.44, 2.6, 12.2]).material(material);
    let stack = (0..count).map(|k| solid(container.clone(), [0.0, 1.8 + 2.6 * k as f32, 0.0]));
    let top = stack.map(|body| world.put(body.mass(24e3))).last().unwrap();
    let mut baseline = world.baseline(&[top], Some(deck)).unwrap();
    world.run(10.0);
    world.metrics(&mut baseline).unwrap().max_drift
}

#[test]
fn containers_on_a_heeling_deck_slide_and_tip_where_statics_says() {
    // One slides at atan 0.2 = 11.3°. Four tip at atan (2.44 / 10.4) = 13.2°.
    for (friction, count, degrees, moves) in
        [(0.2, 1, 10.9, false), (0.2, 1, 11.7, true), (0.9, 4, 12.0, false), (0.9, 4, 13.7, true)]
    {
        for mut world in worlds(earth().timestep(0.025)) {
            let shift = shift_on_heeling_deck(&mut world, friction, count, degrees);
            assert_eq!(shift > 0.1, moves, "{shift} m at {degrees}°");
        }
    }
}

#[test]
fn a_load_sleeps_through_a_pause_and_wakes_when_the_motion_goes_on() {
    for mut world in worlds(Settings::default()) {
        world.put(table(Curve::keyframes(along_x(&[(1.5, 0.0), (2.5, 0.3)])).unwrap()));
        let load = world.put(pallet());
        world.run(1.4);
        assert!(world.get(load).asleep);
        world.run(1.2);
        near(world.get(load).position.x, 0.3, 0.002);
    }
}

#[test]
fn a_child_moves_in_its_parents_axes() {
    let scene = parse(
        "body = [
            { name = 'turret', kind = 'kinematic', motion.keys = [{ time = 1, rotation = [0, 450, 0] }, ] },
            { name = 'ram', kind = 'kinematic', parent = 'turret', motion.keys = [{ time = 0, velocity = [2, 0, 0] }] },
        ]",
    );
    for mut playback in playbacks(&scene) {
        let ram = playback.body("ram").unwrap();
        playback.world().run(1.0);
        near3(playback.world().get(ram).position, [0.0, 0.0, -2.0], 1e-4);
    }
}

#[test]
fn a_teleport_moves_the_path_and_an_ended_motion_leaves_its_velocity() {
    for mut world in worlds(earth()) {
        let body = world.put(table(Curve::velocities(along_x(&[(0.0, 2.0)])).unwrap()));
        world.run(0.25);
        let refusal = world.body(body).unwrap().set_velocity(Vec3::Y).map(drop).unwrap_err();
        assert_eq!(refusal.key(), Some("velocity"));
        world.body(body).unwrap().set_position([0.0, 7.0, 0.0]).unwrap();
        world.run(0.25);
        near3(world.get(body).position, [0.5, 7.0, 0.0], 1e-5);
        world.body(body).unwrap().set_motion(None).unwrap();
        world.run(0.25);
        near3(world.get(body).position, [1.0, 7.0, 0.0], 1e-5);
    }
}

#[test]
fn a_motion_and_a_colour_survive_a_snapshot() {
    let shake = Curve::keyframes(along_x(&[(0.0, 0.0), (0.2, 0.05), (0.3, 0.01)])).unwrap();
    for (mut world, mut resumed) in worlds(earth()).zip(worlds(earth())) {
        world.run(0.1);
        let body = world.put(table(shake.looped().unwrap()).color([1, 2, 3]));
        world.put(pallet());
        world.run(0.25);
        resumed.restore(&world.snapshot().unwrap()).unwrap();
        world.run(0.25);
        resumed.run(0.25);
        assert_eq!(resumed.hash(), world.hash());
        assert_eq!(resumed.body_description(body).unwrap().get_color(), Some([1, 2, 3]));
    }
}

/// Where a body is after a second of the motion in this file.
fn travel(file: impl AsRef<[u8]>) -> Result<Vec3> {
    let folder = tempfile::tempdir().unwrap();
    let scene = "[[body]]\nkind = 'kinematic'\nmotion = { file = 'm.csv' }";
    std::fs::write(folder.path().join("s.toml"), scene).unwrap();
    std::fs::write(folder.path().join("m.csv"), file).unwrap();
    let scene = Scene::open(folder.path().join("s.toml"), &SceneOptions::default())?;
    let mut playback = scene.start(Backend::Cpu)?;
    let body = playback.body("body0").unwrap();
    playback.world().run(1.0);
    Ok(playback.world().get(body).position)
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let utf16 = "\u{feff}t\tax\r\n0\t1.5\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    for file in [
        &b"time,ax\n0,1.5\n1,1.5"[..],
        b"\xef\xbb\xbfTime, AX,,\r\n0,1.5,,\r\n,,,\r\n1,1.5,,\r\n",
        b"Station 7; east\rtime;ax [m/s\xb2]\r0;1,5\r",
        b"# t   ax\n  0   1.5E+00\n# gap\n  1   1.5\n",
        b"\"time\",\"ax\"\nms,gal\n0,\"150,0\"\n1000,150\n",
        b"time (s)  ax [gal]\n0 150\n",
        b"Time history, X direction\ntime,ax\n# s,gal\n0,150\n",
        b"# time ax\n# s gal\n0 150\n",
        &Vec::from_iter(utf16),
    ] {
        near3(travel(file).unwrap(), [0.75, 0.0, 0.0], 1e-5);
    }
}

#[test]
fn a_mistake_in_a_file_names_its_line_and_cause() {
    for (file, cause) in [
        ("time,x\n0,0\n\n1,n/a\n", "line 4, column `x`: `n/a` is not a number"),
        ("time,x\n0,0\n#N/A,1\n2,2\n", "line 3, column `time`: `#N/A`"),
        ("time,x\n0,0\n1,\n", "line 3, column `x`"),
        ("time,x\n0,0\n1,1\n1,2\n", "line 4: `time`"),
        ("time,x\n0,0\n1,0,5\n", "line 3 has more cells"),
        ("time;x\n0;0.5\n1;1,000\n", "another decimal mark"),
        ("time,x (ft)\n0,0\n", "unknown unit `ft`"),
        ("time,x (mm)\ns,m\n0,0\n", "is not the unit that the header has"),
        ("time,x,vy\n0,0,0\n", "`vy` is of another kind"),
        ("0,0\n1,1\n", "no row names the columns"),
    ] {
        let error = travel(file).unwrap_err();
        assert_eq!((error.line(), error.key()), (Some(3), Some("body[0].motion.file")), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_mistake_in_a_motion_names_its_key() {
    for (keys, key) in [
        ("motion = { amplitude = [1, 0, 0], period = 0 }", "motion.period"),
        ("motion = { period = 2 }", "motion.amplitude"),
        ("motion = { amplitude = [1, 0, 0], file = 'm.csv' }", "motion"),
        ("motion = { amplitude = [1, 0, 0] }, velocity = [1, 0, 0]", "velocity"),
        ("motion.keys = [{ time = 0, position = [0, 0, 0] }, { time = 1 }]", "motion.keys[1]"),
        ("motion.keys = [{ time = -1, position = [0, 0, 0] }]", "motion.keys[0].time"),
    ] {
        let text = format!("body = [{{ kind = 'kinematic', {keys} }}]");
        let error = Scene::parse(&text, &SceneOptions::default()).unwrap_err();
        assert_eq!(error.key(), Some(&*format!("body[0].{key}")), "{error}");
    }
    let dynamic = "body = [{ motion = { amplitude = [1, 0, 0] } }]";
    let error = Scene::parse(dynamic, &SceneOptions::default()).unwrap_err();
    assert_eq!(error.key(), Some("body[0].motion"), "{error}");
}
