//! Walls, pyramids, rings and arches from one table, and the built-in scenes that are made of them.

use crate::support::*;

/// The states of a scene's bodies that are not static, after some seconds on the CPU.
fn states_after(scene: &Scene, seconds: f64) -> Vec<BodyState> {
    let mut playback = scene.start(Backend::Cpu).unwrap();
    (0..scene.settings().steps_in(seconds)).for_each(|_| playback.step().unwrap());
    let world = playback.world();
    let moving = world.bodies().filter(|&body| world.kind(body).unwrap() != BodyKind::Static);
    world.states(&Vec::from_iter(moving)).unwrap()
}

fn layout(keys: &str) -> Vec<BodyState> {
    states_after(&parse(&format!("body = [{{ collider = {{ shape = 'box' }}, {keys} }}]")), 0.0)
}

fn open(name: &str) -> Scene {
    Scene::open(name, &SceneOptions::default()).unwrap()
}

#[test]
fn every_second_course_is_staggered() {
    let wall = layout("repeat = { grid = [1, 3, 1], spacing = [1, 1, 1], stagger = [0.5, 0, 0] }");
    assert_eq!(Vec::from_iter(wall.iter().map(|brick| brick.position.x)), [0.0, 0.5, 0.0]);
}

#[test]
fn a_square_pyramid_ends_in_one_cube_above_its_middle() {
    let cubes = layout("repeat = { grid = [4, 9, 4], spacing = [1, 1, 1], taper = ['x', 'z'] }");
    assert_eq!(cubes.len(), 16 + 9 + 4 + 1);
    assert!(cubes.iter().any(|cube| cube.position == vec3(1.5, 3.0, 1.5)));
}

#[test]
fn a_ring_faces_outward_and_stacks_by_the_bodys_height() {
    let ring = layout("ring = { count = 12, radius = 5, layers = 2, stagger = true }");
    assert_eq!(ring.len(), 24);
    for (k, stone) in ring.iter().enumerate() {
        let layer = (k / 12) as f32;
        let (sin, cos) = (30.0 * k as f32 + 15.0 * layer).to_radians().sin_cos();
        near3(stone.position, [5.0 * sin, layer, 5.0 * cos], 1e-4);
        near3(stone.rotation * Vec3::Z, [sin, 0.0, cos], 1e-5);
    }
}

/// A semicircular arch stands if its thickness is over 0.1075 of its radius (Milankovitch 1907).
#[test]
fn an_arch_stands_only_if_it_is_thick_enough() {
    let keystone_drop = |thickness: f32| {
        let options =
            SceneOptions::default().set(format!("body.voussoir.collider.size.2={thickness}"));
        4.0 - states_after(&Scene::open("arch", &options).unwrap(), 3.0)[8].position.y
    };
    near(keystone_drop(3.0 * 0.13), 0.0, 0.03);
    assert!(keystone_drop(3.0 * 0.09) > 1.0);
}

#[test]
fn the_built_in_structures_do_what_they_say() {
    let fallen = |name: &str, seconds: f64| {
        let (start, end) = (states_after(&open(name), 0.0), states_after(&open(name), seconds));
        let has_fallen = |(a, b): (&BodyState, &BodyState)| b.position.y < 0.7 * a.position.y;
        Vec::from_iter(start.iter().zip(&end).map(has_fallen))
    };
    assert!(fallen("dominoes", 6.0).iter().all(|&has_fallen| has_fallen));
    assert!(!fallen("planks", 2.0).contains(&true));
    assert!((20..200).contains(&fallen("wall", 3.0).iter().filter(|&&f| f).count()));
    assert!(fallen("arch", 14.0)[8]);
    // The table, and then 15 blocks of each width, of which the fifth is on top.
    let quake = fallen("quake", 10.0);
    assert!(quake[5] && !quake[31..].contains(&true));
    let truck = states_after(&open("truck"), 5.0);
    let slip = |load: usize| truck[load].position.x - truck[0].position.x + 3.2;
    assert!(slip(1) > 2.0 && slip(4).abs() < 0.01, "{} {}", slip(1), slip(4));
}

#[test]
fn a_colour_is_written_as_in_css() {
    let color = |text: &str| {
        let scene = Scene::parse(&format!("[[body]]\ncolor = '{text}'"), &SceneOptions::default())?;
        let mut playback = scene.start(Backend::Cpu)?;
        let body = playback.body("body0").unwrap();
        Ok::<_, Error>(playback.world().body_description(body)?.get_color())
    };
    assert_eq!(color("#c8642d").unwrap(), Some([200, 100, 45]));
    assert_eq!(color("Teal").unwrap(), Some([0, 128, 128]));
    assert_eq!(color("#c8642").unwrap_err().key(), Some("body[0].color"));
}
