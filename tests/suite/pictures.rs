//! The renderer, against projections that are worked out here.

use clap::ValueEnum;
use flotsam::glam::{UVec2, Vec2, camera, vec2};
use flotsam::internals::render::{self, Camera, Coloring, Image, Layer, Look, Renderer, Shot};

use crate::meshes::cube_mesh;
use crate::support::*;

const SIZE: UVec2 = UVec2::new(240, 160);
const CAMERA: Camera =
    Camera { target: vec3(0.0, 1.0, 0.0), distance: 12.0, yaw: 0.5, pitch: 0.4, fov: 0.7 };
const SHOT_OF: fn(Look) -> Shot = |look| Shot {
    camera: CAMERA,
    look,
    size: SIZE,
    pixels_per_point: 1.0,
    fine: false,
    selected: None,
    blend: None,
};

/// A renderer, and an empty world on each backend. Nothing, if there is no adapter.
fn studios(settings: Settings) -> impl Iterator<Item = (Renderer, World)> {
    worlds(settings).filter_map(|world| Some((Renderer::new(gpu()?), world)))
}

fn picture(renderer: &mut Renderer, world: &mut World, look: Look) -> Image {
    renderer.draw(world, None, &SHOT_OF(look)).unwrap();
    renderer.image().unwrap()
}

fn project(camera: &Camera, point: Vec3) -> Vec2 {
    let (yaw, pitch) = (camera.yaw, camera.pitch);
    let back = vec3(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos());
    let view = camera::rh::view::look_at_mat4(
        camera.target + camera.distance * back,
        camera.target,
        Vec3::Y,
    );
    let lens = camera::rh::proj::directx::perspective(camera.fov, 1.5, 0.1, 1000.0);
    let place = (lens * view).project_point3(point);
    vec2(1.0 + place.x, 1.0 - place.y) / 2.0 * SIZE.as_vec2()
}

/// The middles of the pixels that differ.
fn changed(a: &Image, b: &Image) -> Vec<Vec2> {
    let differs =
        |&k: &u32| (0..3).any(|c| a.pixels[k as usize][c].abs_diff(b.pixels[k as usize][c]) > 2);
    let place = |k: u32| vec2((k % SIZE.x) as f32, (k / SIZE.x) as f32) + 0.5;
    (0..SIZE.element_product()).filter(differs).map(place).collect()
}

fn span(points: impl IntoIterator<Item = Vec2>) -> [Vec2; 2] {
    points.into_iter().fold([Vec2::MAX, Vec2::MIN], |[low, high], p| [low.min(p), high.max(p)])
}

#[track_caller]
fn same_span(pixels: Vec<Vec2>, points: impl IntoIterator<Item = Vec3>, slack: f32) {
    let (drawn, expected) = (span(pixels), span(points.into_iter().map(|p| project(&CAMERA, p))));
    assert!(
        (0..2).all(|k| drawn[k].abs_diff_eq(expected[k], slack)),
        "{drawn:?} is not {expected:?}"
    );
}

fn corners(half: Vec3) -> impl Iterator<Item = Vec3> {
    (0..8)
        .map(move |k| half * Vec3::from([1, 2, 4].map(|bit| if k & bit == 0 { -1.0 } else { 1.0 })))
}

fn color_at(image: &Image, point: Vec3) -> [u8; 3] {
    let pixel = project(&CAMERA, point).as_uvec2();
    image.pixels[(pixel.y * SIZE.x + pixel.x) as usize]
}

#[test]
fn each_shape_covers_the_pixels_that_the_camera_gives_it() {
    let (at, turn, offset) =
        (vec3(2.0, 1.5, -1.0), Quat::from_rotation_z(0.9), vec3(0.5, 0.0, 1.0));
    let shapes = [
        (Collider::cuboid([3.0, 1.0, 2.0]), vec3(1.5, 0.5, 1.0), 0.0),
        (Collider::sphere(1.5), Vec3::ZERO, 1.5),
        (Collider::convex(&ConvexHull::new(corners(Vec3::ONE)).unwrap()), Vec3::ONE, 0.0),
        (Collider::mesh(&cube_mesh()).scale([-4.0, 1.0, 2.0]), vec3(2.0, 0.5, 1.0), 0.0),
        (Collider::capsule(0.6, 4.0), vec3(0.0, 1.4, 0.0), 0.6),
    ];
    for (mut renderer, mut world) in studios(space()) {
        let empty = picture(&mut renderer, &mut world, Look::default());
        for (collider, half, radius) in shapes.clone() {
            let body =
                world.put(Body::kinematic().at(at).collider(collider.at(offset)).rotation(turn));
            let outward = (0..4000).map(|k| {
                let y = 1.0 - k as f32 / 2000.0;
                Quat::from_rotation_y(2.4 * k as f32) * vec3((1.0 - y * y).sqrt(), y, 0.0)
            });
            let surface =
                outward.flat_map(|out| corners(half).map(move |core| core + radius * out));
            let drawn = changed(&empty, &picture(&mut renderer, &mut world, Look::default()));
            same_span(drawn, surface.map(|local| at + turn * (offset + local)), 1.5);

            let middle = project(&CAMERA, at + turn * offset) / SIZE.as_vec2();
            assert_eq!(renderer.pick(&world, middle).unwrap().unwrap().body, body);
            assert!(renderer.pick(&world, Vec2::ZERO).unwrap().is_none());
            world.remove(body).unwrap();
        }
        assert!(changed(&empty, &picture(&mut renderer, &mut world, Look::default())).is_empty());
    }
}

#[test]
fn picking_finds_the_nearest_surface() {
    for (mut renderer, mut world) in studios(space()) {
        world.put(cube(CAMERA.target));
        let nearer = world.put(ball(CAMERA.target - 3.0 * CAMERA.forward()));
        picture(&mut renderer, &mut world, Look::default());
        let picked = renderer.pick(&world, Vec2::splat(0.5)).unwrap().unwrap();
        assert_eq!(picked.body, nearer);
        near(picked.depth, 12.0 - 3.0 - 0.5, 0.005);
    }
}

#[test]
fn a_body_that_asks_is_drawn_between_steps() {
    for (mut renderer, mut world) in studios(space()) {
        let empty = picture(&mut renderer, &mut world, Look::default());
        world.put(
            cube([0.0; 3]).velocity([120.0, 0.0, 0.0]).interpolate(Interpolation::Interpolate),
        );
        world.run(DT);
        world.wait().unwrap();
        for (blend, x) in [(Some(0.25), 0.5), (None, 2.0)] {
            renderer.draw(&mut world, None, &Shot { blend, ..SHOT_OF(Look::default()) }).unwrap();
            let expected = corners(Vec3::splat(0.5)).map(|corner| corner + x * Vec3::X);
            same_span(changed(&empty, &renderer.image().unwrap()), expected, 1.5);
        }
    }
}

const SHOWROOM: &str = "
    water.height = -0.5
    body = [
        { kind = 'static', position = [0, -1, 0], collider = { shape = 'box', size = [5, 2, 5] } },
        { kind = 'static', position = [0, 2, 6], collider = { shape = 'box', size = [8, 6, 0.2] } },
        { kind = 'static', position = [-4, 1, 0], collider = { shape = 'sphere', is_trigger = true }, attractor = { range = 1 } },
        { position = [0, 0.5, 0], collider = { shape = 'box' }, repeat = { grid = [2, 3, 1], spacing = [1, 1, 1] } },
        { position = [4, 0, 0], density = 400, collider = { shape = 'capsule' }, rotation = [0, 0, 60] },
        { position = [-4, 0, 2], floaters = {} },
        { name = 'sign', position = [-2, 4, 0], collider = { shape = 'sphere' } },
        { position = [2, 0.7, -2], mass = 300, wheels = [{}] },
        { name = 'hero', position = [-2, 1.02, -2], character = {} },
    ]
    joint = [{ kind = 'hinge', body = 'sign', anchor = [0, 1, 0] }]
    action = [{ until = 1, body = 'hero', move = [1, -4, 0] }]";

#[test]
fn every_view_changes_the_picture_and_alike_on_both_backends() {
    let scene = parse(SHOWROOM);
    let mut reference = scene.start(Backend::Cpu).unwrap();
    let layers = Layer::value_variants()
        .iter()
        .map(|&own| Look::default().with(own, !Look::default().shows(own)));
    let colorings = Coloring::value_variants()[1..].iter().map(|&own| Look::default().colored(own));
    let looks: Vec<Look> =
        std::iter::once(Look::default()).chain(layers).chain(colorings).collect();
    let Some(mut renderer) = gpu().map(Renderer::new) else { return };
    let albums: Vec<Vec<Image>> = playbacks(&scene)
        .map(|mut playback| {
            playback.world().run(0.3);
            playback.world().wait().unwrap();
            let take = |&look: &Look| {
                renderer.draw(playback.world(), Some(reference.world()), &SHOT_OF(look)).unwrap();
                renderer.image().unwrap()
            };
            looks.iter().map(take).collect()
        })
        .collect();
    for (k, look) in looks.iter().enumerate() {
        assert!(
            changed(&albums[0][k], &albums[1][k]).len() < 40,
            "the backends differ in {look:?}"
        );
        for earlier in &albums[1][..k] {
            assert!(changed(earlier, &albums[1][k]).len() >= 4, "nothing new in {look:?}");
        }
    }
}

#[test]
fn marks_are_where_the_things_are() {
    for (mut renderer, mut world) in studios(earth().water(Water::at(1.0))) {
        let center = vec3(0.5, 1.0, 0.0);
        world.put(ground());
        world.put(solid(Collider::cuboid([2.0; 3]), center).density(2000.0));
        world.run(0.5);
        world.wait().unwrap();
        let bare = Look::default().with(Layer::Bodies, false);
        let plain = picture(&mut renderer, &mut world, bare);
        let mut marks =
            |layer| changed(&plain, &picture(&mut renderer, &mut world, bare.with(layer, true)));
        same_span(marks(Layer::Centers), [center], 4.0);
        same_span(marks(Layer::Buoyancy), [center, center.with_y(0.5)], 4.0);
        same_span(marks(Layer::Pairs), [center, center.with_y(0.0)], 2.0);
        // Each corner carries a quarter of the three quarters that the water leaves.
        let normal = 0.5 * 2.0 * (0.75_f32 / 4.0).sqrt();
        let ends = corners(vec3(1.0, 0.5 * normal, 1.0))
            .map(|corner| center.with_y(0.5 * normal) + corner);
        same_span(marks(Layer::Contacts), ends, 4.0);
    }
}

#[test]
fn the_drawn_sea_covers_what_the_simulated_one_does() {
    let water = Water::at(0.0).wave(Wave::new(0.6, 16.0, [1.0, 0.0]));
    for (mut renderer, mut world) in studios(earth().water(water)) {
        world.run(0.5);
        world.wait().unwrap();
        for x in [-4.0, 0.0, 4.0] {
            let surface = world.water_height([x, 0.0, 0.0]).unwrap();
            for (rise, is_dry) in [(0.15, true), (-0.15, false)] {
                let top = vec3(x, surface + rise, 0.0);
                let post = Collider::cuboid([0.4, 2.0, 0.4]);
                let post = world.put(Body::fixed().at(top - Vec3::Y).collider(post));
                let [wet, bare] = [true, false].map(|shown| {
                    color_at(
                        &picture(
                            &mut renderer,
                            &mut world,
                            Look::default().with(Layer::Water, shown),
                        ),
                        top,
                    )
                });
                assert_eq!(wet == bare, is_dry, "{top}");
                world.remove(post).unwrap();
            }
        }
    }
}

#[test]
fn a_tower_is_lighter_in_colour_where_it_carries_more() {
    for (mut renderer, mut world) in studios(earth()) {
        world.put(ground());
        let heights = [0.5, 1.5, 2.5, 3.5];
        heights.iter().for_each(|&y| _ = world.put(cube([0.0, y, 0.0])));
        world.run(1.0);
        world.wait().unwrap();
        for coloring in [Coloring::Load, Coloring::Penetration] {
            let look = Look::default().colored(coloring).with(Layer::Shadows, false);
            let image = picture(&mut renderer, &mut world, look);
            let reds = heights.map(|y| color_at(&image, vec3(0.0, y, 0.5))[0]);
            // The lowest two share their deepest contact.
            assert!(
                reds[1..].is_sorted_by(|low, high| low > high) && reds[0] > reds[2],
                "{coloring:?}: {reds:?}"
            );
        }
    }
}

#[test]
fn ghosts_stand_where_the_reference_has_the_bodies() {
    let mut reference = World::new(space(), Backend::Cpu).unwrap();
    reference.put(cube([3.0, 1.0, 0.0]));
    for (mut renderer, mut world) in studios(space()) {
        world.put(cube([-1.0, 1.0, 0.0]));
        let plain = picture(&mut renderer, &mut world, Look::default());
        let shot = SHOT_OF(Look::default().with(Layer::Ghosts, true));
        renderer.draw(&mut world, Some(&mut reference), &shot).unwrap();
        let expected = corners(Vec3::splat(0.5)).map(|corner| corner + vec3(3.0, 1.0, 0.0));
        same_span(changed(&plain, &renderer.image().unwrap()), expected, 2.0);
        near(renderer.gauges(&mut world, Some(&mut reference)).unwrap().difference, 4.0, 1e-6);
    }
}

#[test]
fn gauges_agree_with_the_summary() {
    let Some(mut renderer) = gpu().map(Renderer::new) else { return };
    for mut playback in playbacks(&built_in("pile", 3000)) {
        let world = playback.world();
        world.run(0.6);
        let (summary, gauges) = (world.summary().unwrap(), renderer.gauges(world, None).unwrap());
        let counts = [gauges.bodies, gauges.awake, gauges.contacts].map(|count| count as usize);
        assert_eq!(counts, [summary.bodies, summary.awake, summary.contacts]);
        assert!(summary.contacts > 100);
        near(gauges.kinetic_energy / summary.kinetic_energy as f32, 1.0, 1e-4);
    }
}

#[test]
fn a_frame_on_the_gpu_moves_no_bodies_to_or_from_the_host() {
    let Some(gpu) = gpu() else { return };
    let scene = built_in("stacks", 1000);
    let mut playback = scene.start_in(world_on(gpu, scene.settings().clone()).unwrap()).unwrap();
    let (mut renderer, world) = (Renderer::new(gpu), playback.world());
    let shot = SHOT_OF(Look::default().with(Layer::Contacts, true));
    renderer.draw(world, None, &shot).unwrap();
    let before = (renderer.bytes_uploaded(), engine_of(world).counters().bytes_read_back);
    renderer.draw(world, None, &shot).unwrap();
    let frames_own =
        renderer.bytes_uploaded() - before.0 - size_of::<internals::records::Params>() as u64;
    assert!(frames_own < 256, "{frames_own} bytes");
    assert_eq!(engine_of(world).counters().bytes_read_back, before.1);
}

#[test]
fn the_camera_frames_the_bodies_but_not_a_stray() {
    let scene = parse(
        "body = [
            { kind = 'static', collider = { shape = 'box', size = [1000, 1, 1000] } },
            { position = [50, 1, 0], collider = { shape = 'box' }, repeat = { grid = [9, 5, 3], spacing = [2, 1, 2] } },
            { position = [0, -900, 0], collider = { shape = 'box' } },
        ]",
    );
    let camera =
        render::camera_of(&scene, scene.start(Backend::Cpu).unwrap().world(), 1.5).unwrap();
    let block = corners(vec3(8.5, 2.5, 2.5)).map(|corner| corner + vec3(58.0, 3.0, 2.0));
    let [low, high] = span(block.map(|corner| project(&camera, corner) / SIZE.as_vec2()));
    assert!(low.min_element() > 0.0 && high.max_element() < 1.0, "{low} to {high}");
    assert!((high - low).max_element() > 0.7, "{low} to {high}");
}

#[test]
fn a_stray_does_not_spoil_a_small_scene() {
    let scene = parse("body = [{}, { position = [2, 0, 0] }, { position = [30, -400, 0] }]");
    let camera =
        render::camera_of(&scene, scene.start(Backend::Cpu).unwrap().world(), 1.5).unwrap();
    near3(camera.target, [1.0, 0.0, 0.0], 1e-4);
}

#[test]
fn a_scene_places_the_camera() {
    let scene = parse("camera = { position = [1, 2, 3], target = [-4, 0, 5], fov = 60 }");
    let camera =
        render::camera_of(&scene, scene.start(Backend::Cpu).unwrap().world(), 1.5).unwrap();
    near3(camera.eye(), [1.0, 2.0, 3.0], 1e-5);
    near3(camera.target, [-4.0, 0.0, 5.0], 0.0);
    near(camera.fov.to_degrees(), 60.0, 1e-4);
    for (keys, culprit) in [
        ("fov = 0", "fov"),
        ("follow = 'nobody'", "follow"),
        ("position = [1, 1, 1]\nzoom = 2", "zoom"),
        ("target = [nan, 0, 0]", "target"),
    ] {
        let error =
            Scene::parse(&format!("[camera]\n{keys}"), &SceneOptions::default()).unwrap_err();
        assert!(error.to_string().contains(&format!("camera.{culprit}")), "{error}");
    }
}
