//! The worlds of a batch never meet, and each ends on the same bits as it does alone.

use flotsam::internals::compare;
use flotsam::internals::flags::Features;

use crate::support::*;

/// Built-in scenes that have every feature between them, and about how many bodies each gets.
const MIXED: [(&str, u64); 19] = [
    ("pile", 40),
    ("crates", 9),
    ("planet", 30),
    ("ragdolls", 30),
    ("harbour", 0),
    ("car", 0),
    ("walk", 0),
    ("bullets", 0),
    ("terrain", 12),
    ("rocks", 12),
    ("quake", 0),
    ("platform", 0),
    ("gate", 0),
    ("tower", 0),
    ("chains", 20),
    ("drift", 9),
    ("ice_and_rubber", 0),
    ("door", 0),
    ("lift", 0),
];

/// The scenes of `MIXED`, with the settings that a batch must share made the same.
pub fn mixed_scenes() -> Vec<Scene> {
    let shared = ["world.quality=default", "world.events=false", "world.sleep=true"];
    let open = |&(name, bodies): &(&str, u64)| {
        let options = shared.into_iter().fold(SceneOptions::default(), SceneOptions::set);
        Scene::open(name, &if bodies > 0 { options.bodies(bodies) } else { options }).unwrap()
    };
    MIXED.iter().map(open).collect()
}

/// Requires each world of a batch of these scenes to end as its scene does alone, on each backend.
fn assert_same_as_alone(scenes: &[Scene], steps: u32) {
    let mut alone = [Vec::new(), Vec::new()];
    for scene in scenes {
        for (mut playback, hashes) in playbacks(scene).zip(&mut alone) {
            hashes.extend(hashes_after(&mut playback, steps));
        }
    }
    for (mut batch, alone) in playbacks(&Scene::batch(scenes.to_vec()).unwrap()).zip(alone) {
        assert_eq!(hashes_after(&mut batch, steps), alone);
    }
}

#[test]
fn unlike_scenes_in_the_same_space_end_as_they_do_alone() {
    assert_same_as_alone(&mixed_scenes(), 60);
}

/// A feature that one world turns on for the whole batch is the likeliest way to change another's bits.
#[test]
fn a_neighbour_with_every_feature_changes_nothing() {
    let zoo = parse(
        r#"water = { model = "marine", height = -5 }
        body = [
            { name = "arm", kind = "kinematic", motion = { angular_amplitude = [0, 0, 9], period = 2 }, events = true },
            { kind = "kinematic", parent = "arm", interpolate = "interpolate", collider = { shape = "cylinder" } },
            { kind = "static", attractor = { range = 3 }, collider = { shape = "box" }, repeat = { grid = [70, 1, 1], spacing = [1, 1, 1] } },
            { name = "ball", position = [0, 3, 0], orient_to_attractor = true, collision_detection = "continuous", constant_force = { force = [1, 0, 0] }, collider = { shape = "sphere", material = "rubber" } },
            { position = [9, 3, 0], wheels = [{}], collider = { shape = "convex", points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]] } },
            { position = [19, 3, 0], character = {} },
            { kind = "static", position = [0, -9, 0], collider = { shape = "mesh", hills = { size = 9, cells = 2, height = 0.1, wavelength = 6 } } },
        ]
        joint = [{ kind = "mooring", body = "ball", connected_anchor = [0, -9, 0], length = 20, weight = 1 }]"#,
    );
    let features =
        internals::next_step(zoo.start(Backend::Cpu).unwrap().world()).unwrap().params.features;
    // These depend on the device or on shared settings, or on what has been asked for.
    let exempt = Features::ALL_BODIES_REPORT
        | Features::FUSED_ISLANDS
        | Features::ACTIVE_BLOCKS
        | Features::CONTACT_FORCES
        | Features::POSES
        | Features::RESET;
    assert_eq!(Features::all() - exempt - features, Features::empty());
    let plain = [("stacks", 20), ("planet", 20), ("crates", 9)]
        .map(|(name, bodies)| built_in(name, bodies));
    assert_same_as_alone(&[&plain[..], &[zoo]].concat(), 40);
}

#[test]
fn world_k_has_the_seed_plus_k() {
    let options = SceneOptions::default().bodies(30);
    let seeded = |seed| Scene::open("pile", &options.clone().set(format!("world.seed={seed}")));
    let batch = Scene::open("pile", &options.clone().set("world.seed=5").worlds(3)).unwrap();
    let run = |scene: Scene| hashes_after(&mut scene.start(Backend::Cpu).unwrap(), 30);
    let alone = Vec::from_iter((5..8).flat_map(|seed| run(seeded(seed).unwrap())));
    assert_eq!(run(batch), alone);
    assert_ne!(alone[0], alone[1]);
}

#[test]
fn worlds_fall_asleep_and_wake_on_their_own() {
    let stack = |extra: &str| {
        parse(&format!(
            r#"body = [
                {{ kind = "static", position = [0, -0.5, 0], collider = {{ shape = "box", size = [9, 1, 9] }} }},
                {{ name = "box", position = [0, 0.5, 0], collider = {{ shape = "box" }}, repeat = {{ grid = [1, 3, 1], spacing = [1, 1, 1] }} }},
                {{ name = "sun", kind = "kinematic", position = [0, 30, 0], attractor = {{ constant = 1 }} }},
            ]
            {extra}"#
        ))
    };
    let actions = [
        "",
        "action = [{ at = 1.5, body = 'box[2]', force = [200, 0, 0] }]",
        "action = [{ at = 1.4, body = 'sun', set = { velocity = [1, 0, 0] } }]",
        "action = [{ at = 1.3, body = 'box[0]', remove = true }]",
    ];
    assert_same_as_alone(&actions.map(stack), 110);
}

#[test]
fn each_world_has_its_own_gravity_water_and_attractors() {
    for mut batch in worlds(earth()) {
        let moon = batch.add_world(earth().gravity([0.0, -1.62, 0.0])).unwrap();
        let sea = batch.add_world(earth().water(Water::at(2.0).density(1250.0))).unwrap();
        let orbit = batch.add_world(space()).unwrap();
        let sun = Body::fixed().attractor(Attractor::new(3.0).falloff(Falloff::Constant));
        batch.add_bodies_in(orbit, [sun.at([99.0, 2.0, 0.0])]).unwrap();
        let crates = [0, moon, sea, orbit].map(|world| {
            batch.add_bodies_in(world, [cube([0.0, 2.0, 0.0]).mass(500.0)]).unwrap()[0]
        });
        batch.run(1.0);
        near3(batch.get(crates[0]).velocity, [0.0, -G, 0.0], 1e-3);
        near3(batch.get(crates[1]).velocity, [0.0, -1.62, 0.0], 1e-3);
        near3(batch.get(crates[3]).velocity, [3.0, 0.0, 0.0], 1e-3);
        batch.run(9.0);
        // It displaces its own mass, so 500/1250 of it is under water.
        near(batch.get(crates[2]).position.y, 2.1, 5e-3);
        let heights = [0, sea].map(|world| batch.water_height_in(world, Vec3::ZERO));
        assert_eq!(heights, [None, Some(2.0)]);
        assert_eq!(crates.map(|body| batch.world_of(body).unwrap()), [0, 1, 2, 3]);
        batch.remove(crates[2]).unwrap();
        assert_eq!(batch.world_of(crates[2]).unwrap(), 2);
        let stranger = World::new(Settings::default(), flotsam::Backend::Cpu).unwrap();
        assert!(stranger.world_of(crates[2]).is_err());
    }
}

/// Adds a small heap to a world, and then removes and adds bodies, which reuses slots.
fn churn(batch: &mut World, world: usize, round: u32, heap: &mut Vec<BodyHandle>) {
    if round == 0 {
        batch.add_bodies_in(world, [ground()]).unwrap();
    } else if !heap.is_empty() {
        batch.remove(heap.remove(round as usize % heap.len())).unwrap();
    }
    let at = |k: u32| [0.3 * k as f32, 0.6 + 1.1 * (2 * round + k) as f32, 0.1 * round as f32];
    heap.extend(batch.add_bodies_in(world, [cube(at(0)), ball(at(1))]).unwrap());
}

#[test]
fn bodies_may_come_and_go_in_any_order_of_the_worlds() {
    for (mut batch, mut alone) in worlds(earth()).zip(worlds(earth())) {
        (0..2).for_each(|_| _ = batch.add_world(earth()).unwrap());
        let mut heaps = [(); 4].map(|()| Vec::new());
        for round in 0..6 {
            churn(&mut alone, 0, round, &mut heaps[3]);
            for world in [2, 0, 1] {
                churn(&mut batch, world, round, &mut heaps[world]);
            }
            batch.run(0.3);
            alone.run(0.3);
        }
        assert_eq!(hashes(&mut batch), [alone.hash(); 3]);

        // By now each world's slots lie in many runs, between those of the others.
        let [of_batch, of_one] = [batch, alone].map(|mut world| {
            let mut baseline = world.baseline(&Vec::from_iter(world.bodies()), None).unwrap();
            world.metrics_by_world(&mut baseline).unwrap()
        });
        let exact = |m: &Metrics| (m.awake, m.contacts, m.max_speed, m.max_penetration);
        assert_eq!(Vec::from_iter(of_batch.iter().map(exact)), [exact(&of_one[0]); 3]);
        assert!(of_one[0].awake == 7 && of_one[0].contacts > 0);
    }
}

#[test]
fn a_lost_body_harms_no_other_world() {
    let pile = built_in("pile", 30);
    let runaway = parse(
        "body = [{ name = 'shell', velocity = [-9e7, 0, 0], position = [-9e7, 2, 0], collider = { shape = 'box', size = [50, 50, 50] } }]",
    );
    let batch = Scene::batch([runaway, pile.clone()]).unwrap();
    for (mut batch, mut alone) in playbacks(&batch).zip(playbacks(&pile)) {
        assert_eq!(hashes_after(&mut batch, 60)[1..], hashes_after(&mut alone, 60));
        let shell = batch.body("shell").unwrap();
        assert_eq!(batch.world().lost().unwrap(), [shell]);
    }
}

#[test]
fn queries_and_events_stay_in_their_world() {
    let settings = earth().events(true);
    for mut batch in worlds(settings.clone()) {
        let floors = [0.0, 1.0, 2.0].map(|top| {
            let world = if top > 0.0 { batch.add_world(settings.clone()).unwrap() } else { 0 };
            batch.add_bodies_in(world, [ground().at([0.0, top - 0.5, 0.0])]).unwrap()[0]
        });
        let empty = batch.add_world(settings.clone()).unwrap();
        let down = |world| Ray::new([0.0, 9.0, 0.0], Vec3::NEG_Y).in_world(world);
        let hits = batch.cast_rays(&[2, 0, empty, 1].map(down), QueryFilter::default()).unwrap();
        let distances = Vec::from_iter(hits.iter().map(|hit| hit.map(|hit| hit.distance.round())));
        assert_eq!(distances, [Some(7.0), Some(9.0), None, Some(8.0)]);

        let places = [0, 1, 2, empty].map(|world| (world, vec3(0.0, 1.0, 0.0)));
        let found =
            batch.overlaps_in(&Collider::sphere(0.2), &places, QueryFilter::default()).unwrap();
        assert_eq!(Vec::from_iter(found.iter().map(Vec::len)), [0, 1, 1, 0]);

        let dropped = batch.add_bodies_in(0, [ball([0.0, 3.0, 0.0])]).unwrap()[0];
        batch.run(1.0);
        near(batch.get(dropped).position.y, 0.5, 0.01);
        let events = batch.take_events().unwrap();
        let involves = |event: &Event, body| event.body == body || event.other == Some(body);
        assert!(!events.is_empty() && events.iter().all(|event| involves(event, floors[0])));
    }
}

#[test]
fn what_would_join_two_worlds_is_refused() {
    let mut batch = World::new(earth(), Backend::Cpu).unwrap();
    let other = batch.add_world(earth()).unwrap();
    let [a, b] =
        [0, other].map(|world| batch.add_bodies_in(world, [Body::kinematic()]).unwrap()[0]);
    let message = |error: Error| error.to_string();
    assert!(message(batch.add_joint(a, Some(b), Joint::ball()).unwrap_err()).contains("world"));
    let adopted = batch.body(a).unwrap().set_parent(Some(b)).map(drop);
    assert!(message(adopted.unwrap_err()).contains("world"));
    assert!(message(batch.add_world(earth().substeps(9)).unwrap_err()).contains("substeps"));
    assert!(
        message(batch.add_bodies_in(2, [Body::dynamic()]).unwrap_err()).contains("last one is 1")
    );
    let ray = Ray::new(Vec3::ZERO, Vec3::X).in_world(2);
    assert!(batch.cast_ray(ray, QueryFilter::default()).is_err());
    assert_eq!((batch.world_count(), batch.bodies().count()), (2, 2));
}

#[test]
fn a_snapshot_of_a_batch_resumes_bit_for_bit_and_keeps_its_start() {
    let scene = Scene::batch(mixed_scenes()[..6].to_vec()).unwrap();
    for (mut first, mut resumed) in playbacks(&scene).zip(playbacks(&scene)) {
        let early = hashes_after(&mut first, 10);
        let bytes = first.snapshot().unwrap().as_bytes().to_vec();
        resumed.restore(&Snapshot::from_bytes(bytes).unwrap()).unwrap();
        assert_eq!(hashes_after(&mut resumed, 15), hashes_after(&mut first, 15));
        resumed.reset(&[true; 6]).unwrap();
        assert_eq!(hashes_after(&mut resumed, 10), early);
    }
}

#[test]
fn a_batch_takes_as_many_dispatches_as_one_world() {
    let Some(gpu) = gpu() else { return };
    let dispatches = |worlds, bodies| {
        let options =
            SceneOptions::default().worlds(worlds).bodies(bodies).set("world.sleep=false");
        let scene = Scene::open("stacks", &options).unwrap();
        let mut playback =
            scene.start_in(world_on(gpu, scene.settings().clone()).unwrap()).unwrap();
        hashes_after(&mut playback, 40);
        let before = engine_of(playback.world()).counters().dispatches;
        playback.world().run(DT);
        engine_of(playback.world()).counters().dispatches - before
    };
    assert_eq!(dispatches(40, 10), dispatches(1, 400));
}

#[cfg(feature = "cli")]
#[test]
fn the_worlds_are_drawn_side_by_side() {
    use flotsam::glam::vec2;
    use flotsam::internals::render::RenderOptions;

    for (mut renderer, mut batch) in crate::pictures::renderers_and_worlds(space()) {
        let other = batch.add_world(space()).unwrap();
        let balls = [0, other].map(|world| batch.add_bodies_in(world, [ball(Vec3::Y)]).unwrap()[0]);
        crate::pictures::picture(&mut renderer, &mut batch, RenderOptions::default());
        // The camera looks at the first ball, and the second is to its right.
        let across = (0..50).map(|k| vec2(0.5 + 0.01 * k as f32, 0.52));
        let picked = across.filter_map(|point| renderer.pick(&batch, point).unwrap());
        let mut seen = Vec::from_iter(picked.map(|picked| picked.body));
        seen.dedup();
        assert_eq!(seen, balls);
    }
}

#[test]
fn compare_passes_on_a_batch_of_unlike_scenes() {
    let Some(gpu) = gpu() else { return };
    let report = compare::run(&Scene::batch(mixed_scenes()).unwrap(), gpu, 6, || ()).unwrap();
    assert!(report.passed(), "{:?}", report.difference);
}
