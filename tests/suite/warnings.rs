//! A poor answer comes with a warning that names the body, the time and the setting. A sound one
//! comes with none.

use crate::support::*;

fn kinds(world: &mut World) -> Vec<WarningKind> {
    world.warnings().unwrap().iter().map(|warning| warning.kind).collect()
}

#[test]
fn a_lasting_overlap_is_reported_by_name() {
    let scene = parse(
        r#"
        world = { substeps = 1, sweeps = 1 }
        body = [
            { kind = "static", position = [0, -0.5, 0], collider = { shape = "box", size = [9, 1, 9] } },
            { name = "tile", position = [0, 0.005, 0], collider = { shape = "box", size = [0.3, 0.01, 0.3] } },
        ]
        "#,
    );
    for mut playback in playbacks(&scene) {
        playback.world().run(1.0);
        let tile = playback.body("tile").unwrap();
        let &[warning] = playback.world().warnings().unwrap() else { panic!("not one warning") };
        assert_eq!((warning.kind, warning.body), (WarningKind::Overlap, tile));
        near(warning.time as f32, 0.35, 0.05);
        let sentence = &playback.describe_warnings().unwrap()[0];
        let parts = [&format!("At {:.2} s", warning.time), "`tile`", "`world.substeps`"];
        assert!(parts.iter().all(|part| sentence.contains(part)), "{sentence}");
    }
}

#[test]
fn a_joint_that_stays_open_is_reported_and_measured() {
    for mut world in worlds(earth().sweeps(2)) {
        let [link, load] = [(-0.05, 1.0), (-0.6, 100.0)]
            .map(|(y, mass)| world.put(block([0.05, 0.1, 0.05], [0.0, y, 0.0], mass)));
        world.add_joint(link, None, Joint::ball().anchor([0.0, 0.05, 0.0])).unwrap();
        world.add_joint(load, Some(link), Joint::ball().anchor([0.0, 0.5, 0.0])).unwrap();
        world.run(1.5);
        assert_eq!(kinds(&mut world), [WarningKind::OpenJoint]);
        let [link_y, load_y] = [link, load].map(|body| world.get(body).position.y);
        let widest = (-0.05 - link_y).max(link_y - 0.55 - load_y);
        near(world.summary().unwrap().max_joint_error, widest, 1e-3);
    }
}

/// A joint whose anchors start metres apart flings its body toward the other.
#[test]
fn energy_from_nowhere_is_reported_but_not_that_of_a_bat_or_a_force() {
    for mut world in worlds(space()) {
        let bat =
            Body::kinematic().collider(Collider::cuboid(Vec3::ONE)).velocity([20.0, 0.0, 0.0]);
        let bat = world.put(bat);
        let hit = world.put(ball([1.2, 0.0, 0.0]));
        world.run(0.1);
        assert!(world.get(hit).velocity.x > 19.0);
        [bat, hit].into_iter().for_each(|body| world.remove(body).unwrap());

        let [pushed, towed] = [9.0, 11.0].map(|y| world.put(ball([0.0, y, 0.0])));
        world.add_joint(pushed, Some(towed), Joint::fixed()).unwrap();
        world.body(pushed).unwrap().add_force([0.0, 3000.0, 0.0], ForceMode::Force).unwrap();
        world.run(0.1);
        assert!(world.get(towed).velocity.y > 24.0);
        [pushed, towed].into_iter().for_each(|body| world.remove(body).unwrap());
        assert_eq!(kinds(&mut world), []);

        let moved = world.put(ball(Vec3::ZERO));
        world.add_joint(moved, None, Joint::ball()).unwrap();
        world.body(moved).unwrap().set_position([5.0, 0.0, 0.0]).unwrap();
        world.step().unwrap();
        assert_eq!(kinds(&mut world), [WarningKind::EnergyGain]);
    }
}

#[test]
fn lost_bodies_are_reported_but_only_the_first_few() {
    for mut world in worlds(earth().bounds([-99.0, -1.0, -99.0], [99.0; 3])) {
        let balls =
            world.add_bodies((0..6).map(|k| ball([2.0 * k as f32, k as f32, 0.0]))).unwrap();
        world.run(1.5);
        assert_eq!(kinds(&mut world), [WarningKind::Lost; 3]);
        let first = world.warnings().unwrap()[0];
        assert_eq!(first.body, balls[0]);
        near(first.time as f32, (2.0 / G).sqrt(), DT);
    }
}

#[test]
fn passing_impacts_and_overlaps_that_are_pushed_out_are_no_reason() {
    for mut world in worlds(earth()) {
        world.put(ground());
        world.put(block([0.1; 3], [5.0, 1.0, 0.0], 1.0).velocity([0.0, -9.0, 0.0]));
        world.add_bodies([0.5, 0.9, 6.0].map(|y| cube([0.0, y, 0.0]))).unwrap();
        world.run(1.5);
        assert_eq!(kinds(&mut world), []);
    }
}

/// The overflow starts in a joint's own impulse, within the iterations of a substep.
#[test]
fn an_overflow_does_not_travel_along_a_chain() {
    for mut world in worlds(space()) {
        let chain = wrecking_ball(&mut world, 12, 1.0);
        world.run(2.0 * DT);
        let mut memory = download(&mut world, Buffer::PERSISTENT).unwrap();
        memory.joint_sims[12].impulses[0].x = f32::NAN;
        flotsam::internals::overwrite(&mut world, memory).unwrap();
        world.run(0.2);
        assert_eq!(world.lost().unwrap(), chain[11..]);
        for state in world.states(&chain[..11]).unwrap() {
            near3(state.velocity, Vec3::ZERO, 1e-3);
        }
    }
}

#[test]
fn what_a_motor_gives_is_no_energy_from_nowhere() {
    let scene = parse(
        r#"
        body = [{ name = "ram", mass = 5, collider = { shape = "box" } }]
        joint = [{ kind = "slider", body = "ram", motor = { velocity = 12, force = 5000 } }]
        "#,
    );
    for mut playback in playbacks(&scene) {
        playback.world().run(0.1);
        near(playback.world().summary().unwrap().kinetic_energy as f32, 360.0, 1.0);
        assert_eq!(kinds(playback.world()), []);
    }
}
