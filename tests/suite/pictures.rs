//! Tests the renderer's pictures against projections that are computed here, independently of it.

use clap::ValueEnum;
use flotsam::glam::{UVec2, Vec2, camera, vec2};
use flotsam::internals::render::{
    self, Camera, Coloring, FrameSettings, Image, Layer, RenderOptions, Renderer,
};

use crate::meshes::cube_mesh;
use crate::support::*;

const SIZE: UVec2 = UVec2::new(240, 160);
const CAMERA: Camera =
    Camera { target: vec3(0.0, 1.0, 0.0), distance: 12.0, yaw: 0.5, pitch: 0.4, fov: 0.7 };

/// A frame from `CAMERA`, with no supersampling.
fn frame_with(options: RenderOptions) -> FrameSettings {
    FrameSettings {
        camera: CAMERA,
        render_options: options,
        size: SIZE,
        pixels_per_point: 1.0,
        fine: false,
        selected: None,
        blend: None,
    }
}

/// A renderer and an empty world for each backend, or nothing if there is no adapter.
pub fn renderers_and_worlds(settings: Settings) -> impl Iterator<Item = (Renderer, World)> {
    worlds(settings).filter_map(|world| Some((Renderer::new(gpu()?), world)))
}

pub fn picture(renderer: &mut Renderer, world: &mut World, options: RenderOptions) -> Image {
    renderer.draw(world, None, &frame_with(options)).unwrap();
    renderer.image().unwrap()
}

/// The pixel at which a point appears, by glam's own view and projection matrices.
fn project(camera: &Camera, point: Vec3) -> Vec2 {
    let (yaw, pitch) = (camera.yaw, camera.pitch);
    let back = vec3(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos());
    let view = camera::rh::view::look_at_mat4(
        camera.target + camera.distance * back,
        camera.target,
        Vec3::Y,
    );
    let projection = camera::rh::proj::directx::perspective(camera.fov, 1.5, 0.1, 1000.0);
    let position = (projection * view).project_point3(point);
    vec2(1.0 + position.x, 1.0 - position.y) / 2.0 * SIZE.as_vec2()
}

/// The centres of the pixels that differ between two images.
pub fn changed_pixels(a: &Image, b: &Image) -> Vec<Vec2> {
    let differs =
        |&k: &u32| (0..3).any(|c| a.pixels[k as usize][c].abs_diff(b.pixels[k as usize][c]) > 2);
    let position = |k: u32| vec2((k % SIZE.x) as f32, (k / SIZE.x) as f32) + 0.5;
    (0..SIZE.element_product()).filter(differs).map(position).collect()
}

fn bounding_rect(points: impl IntoIterator<Item = Vec2>) -> [Vec2; 2] {
    points.into_iter().fold([Vec2::MAX, Vec2::MIN], |[low, high], p| [low.min(p), high.max(p)])
}

/// Asserts that the pixels have the same bounding rectangle as the projected points, to within
/// `tolerance` pixels.
#[track_caller]
pub fn assert_same_bounds(
    pixels: Vec<Vec2>,
    points: impl IntoIterator<Item = Vec3>,
    tolerance: f32,
) {
    let (drawn, expected) =
        (bounding_rect(pixels), bounding_rect(points.into_iter().map(|p| project(&CAMERA, p))));
    assert!(
        (0..2).all(|k| drawn[k].abs_diff_eq(expected[k], tolerance)),
        "{drawn:?} is not {expected:?}"
    );
}

fn corners(half: Vec3) -> impl Iterator<Item = Vec3> {
    (0..8)
        .map(move |k| half * Vec3::from([1, 2, 4].map(|bit| if k & bit == 0 { -1.0 } else { 1.0 })))
}

pub fn color_at(image: &Image, point: Vec3) -> [u8; 3] {
    let pixel = project(&CAMERA, point).as_uvec2();
    image.pixels[(pixel.y * SIZE.x + pixel.x) as usize]
}

#[test]
fn a_cylinder_covers_the_pixels_between_its_rims() {
    let (half, rotation) = (vec3(2.0, 1.0, 1.2), Quat::from_scaled_axis(vec3(0.3, 0.6, 0.9)));
    let rims = (0..720).map(|k| {
        let cap = if k % 2 == 0 { 1.0 } else { -1.0 };
        rotation * (half * (Quat::from_rotation_y((k as f32).to_radians()) * vec3(1.0, cap, 0.0)))
    });
    for (mut renderer, mut world) in renderers_and_worlds(space()) {
        let empty = picture(&mut renderer, &mut world, RenderOptions::default());
        let cylinder = Collider::cylinder(1.0, 2.0).scale(half).rotation(rotation);
        world.put(Body::kinematic().at([0.0, 2.5, 0.0]).collider(cylinder));
        let drawn = picture(&mut renderer, &mut world, RenderOptions::default());
        let rims = rims.clone().map(|point| point + 2.5 * Vec3::Y);
        assert_same_bounds(changed_pixels(&empty, &drawn), rims, 1.5);
    }
}

#[test]
fn each_shape_covers_the_pixels_that_the_camera_gives_it() {
    let (at, rotation, offset) =
        (vec3(2.0, 1.5, -1.0), Quat::from_rotation_z(0.9), vec3(0.5, 0.0, 1.0));
    let shapes = [
        (Collider::cuboid([3.0, 1.0, 2.0]), vec3(1.5, 0.5, 1.0), 0.0),
        (Collider::sphere(1.5), Vec3::ZERO, 1.5),
        (Collider::convex(&ConvexHull::new(corners(Vec3::ONE)).unwrap()), Vec3::ONE, 0.0),
        (Collider::mesh(&cube_mesh()).scale([-4.0, 1.0, 2.0]), vec3(2.0, 0.5, 1.0), 0.0),
        (Collider::capsule(0.6, 4.0), vec3(0.0, 1.4, 0.0), 0.6),
    ];
    for (mut renderer, mut world) in renderers_and_worlds(space()) {
        let empty = picture(&mut renderer, &mut world, RenderOptions::default());
        for (collider, half, radius) in shapes.clone() {
            let body = world
                .put(Body::kinematic().at(at).collider(collider.at(offset)).rotation(rotation));
            // Directions that cover the sphere evenly, on a Fibonacci spiral.
            let outward = (0..4000).map(|k| {
                let y = 1.0 - k as f32 / 2000.0;
                Quat::from_rotation_y(2.4 * k as f32) * vec3((1.0 - y * y).sqrt(), y, 0.0)
            });
            let surface =
                outward.flat_map(|out| corners(half).map(move |core| core + radius * out));
            let drawn = changed_pixels(
                &empty,
                &picture(&mut renderer, &mut world, RenderOptions::default()),
            );
            assert_same_bounds(drawn, surface.map(|local| at + rotation * (offset + local)), 1.5);

            let middle = project(&CAMERA, at + rotation * offset) / SIZE.as_vec2();
            assert_eq!(renderer.pick(&world, middle).unwrap().unwrap().body, body);
            assert!(renderer.pick(&world, Vec2::ZERO).unwrap().is_none());
            world.remove(body).unwrap();
        }
        assert!(
            changed_pixels(&empty, &picture(&mut renderer, &mut world, RenderOptions::default()))
                .is_empty()
        );
    }
}

#[test]
fn picking_finds_the_nearest_surface() {
    for (mut renderer, mut world) in renderers_and_worlds(space()) {
        world.put(cube(CAMERA.target));
        let nearer = world.put(ball(CAMERA.target - 3.0 * CAMERA.forward()));
        picture(&mut renderer, &mut world, RenderOptions::default());
        let picked = renderer.pick(&world, Vec2::splat(0.5)).unwrap().unwrap();
        assert_eq!(picked.body, nearer);
        near(picked.depth, 12.0 - 3.0 - 0.5, 0.005);
    }
}

#[test]
fn an_interpolated_body_is_drawn_between_steps() {
    for (mut renderer, mut world) in renderers_and_worlds(space()) {
        let empty = picture(&mut renderer, &mut world, RenderOptions::default());
        world.put(
            cube([0.0; 3]).velocity([120.0, 0.0, 0.0]).interpolate(Interpolation::Interpolate),
        );
        world.run(DT);
        world.wait().unwrap();
        for (blend, x) in [(Some(0.25), 0.5), (None, 2.0)] {
            renderer
                .draw(
                    &mut world,
                    None,
                    &FrameSettings { blend, ..frame_with(RenderOptions::default()) },
                )
                .unwrap();
            let expected = corners(Vec3::splat(0.5)).map(|corner| corner + x * Vec3::X);
            assert_same_bounds(changed_pixels(&empty, &renderer.image().unwrap()), expected, 1.5);
        }
    }
}

/// Has something for every layer and every colouring to show.
const SCENE_WITH_EVERYTHING: &str = "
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
    let scene = parse(SCENE_WITH_EVERYTHING);
    let mut reference = scene.start(Backend::Cpu).unwrap();
    let layers = Layer::value_variants()
        .iter()
        .map(|&view| RenderOptions::default().with(view, !RenderOptions::default().shows(view)));
    let colorings =
        Coloring::value_variants()[1..].iter().map(|&view| RenderOptions::default().colored(view));
    let all_options: Vec<RenderOptions> =
        std::iter::once(RenderOptions::default()).chain(layers).chain(colorings).collect();
    let Some(mut renderer) = gpu().map(Renderer::new) else { return };
    let images_by_backend: Vec<Vec<Image>> = playbacks(&scene)
        .map(|mut playback| {
            playback.world().run(0.3);
            playback.world().wait().unwrap();
            let render_with = |&options: &RenderOptions| {
                renderer
                    .draw(playback.world(), Some(reference.world()), &frame_with(options))
                    .unwrap();
                renderer.image().unwrap()
            };
            all_options.iter().map(render_with).collect()
        })
        .collect();
    for (k, options) in all_options.iter().enumerate() {
        assert!(
            changed_pixels(&images_by_backend[0][k], &images_by_backend[1][k]).len() < 40,
            "the backends differ in {options:?}"
        );
        for earlier in &images_by_backend[1][..k] {
            assert!(
                changed_pixels(earlier, &images_by_backend[1][k]).len() >= 4,
                "nothing new in {options:?}"
            );
        }
    }
}

#[test]
fn debug_markers_are_drawn_where_their_subjects_are() {
    for (mut renderer, mut world) in renderers_and_worlds(earth().water(Water::at(1.0))) {
        let center = vec3(0.5, 1.0, 0.0);
        world.put(ground());
        world.put(solid(Collider::cuboid([2.0; 3]), center).density(2000.0));
        world.run(0.5);
        world.wait().unwrap();
        let without_bodies = RenderOptions::default().with(Layer::Bodies, false);
        let plain = picture(&mut renderer, &mut world, without_bodies);
        let mut layer_pixels = |layer| {
            changed_pixels(
                &plain,
                &picture(&mut renderer, &mut world, without_bodies.with(layer, true)),
            )
        };
        assert_same_bounds(layer_pixels(Layer::Centers), [center], 4.0);
        assert_same_bounds(layer_pixels(Layer::Buoyancy), [center, center.with_y(0.5)], 4.0);
        assert_same_bounds(layer_pixels(Layer::Pairs), [center, center.with_y(0.0)], 2.0);
        // Buoyancy carries a quarter of the weight, and each corner a quarter of the rest. A
        // normal's length is half the body's size times the square root of that fraction.
        let normal = 0.5 * 2.0 * (0.75_f32 / 4.0).sqrt();
        let ends = corners(vec3(1.0, 0.5 * normal, 1.0))
            .map(|corner| center.with_y(0.5 * normal) + corner);
        assert_same_bounds(layer_pixels(Layer::Contacts), ends, 4.0);
    }
}

#[test]
fn a_tower_is_lighter_in_colour_where_it_carries_more() {
    for (mut renderer, mut world) in renderers_and_worlds(earth()) {
        world.put(ground());
        let heights = [0.5, 1.5, 2.5, 3.5];
        heights.iter().for_each(|&y| _ = world.put(cube([0.0, y, 0.0])));
        world.run(1.0);
        world.wait().unwrap();
        for coloring in [Coloring::Load, Coloring::Penetration] {
            let options = RenderOptions::default().colored(coloring).with(Layer::Shadows, false);
            let image = picture(&mut renderer, &mut world, options);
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
    for (mut renderer, mut world) in renderers_and_worlds(space()) {
        world.put(cube([-1.0, 1.0, 0.0]));
        let plain = picture(&mut renderer, &mut world, RenderOptions::default());
        let frame_settings = frame_with(RenderOptions::default().with(Layer::Ghosts, true));
        renderer.draw(&mut world, Some(&mut reference), &frame_settings).unwrap();
        let expected = corners(Vec3::splat(0.5)).map(|corner| corner + vec3(3.0, 1.0, 0.0));
        assert_same_bounds(changed_pixels(&plain, &renderer.image().unwrap()), expected, 2.0);
        near(renderer.world_stats(&mut world, Some(&mut reference)).unwrap().difference, 4.0, 1e-6);
    }
}

#[test]
fn world_stats_agree_with_the_summary() {
    let Some(mut renderer) = gpu().map(Renderer::new) else { return };
    for mut playback in playbacks(&built_in("pile", 3000)) {
        let world = playback.world();
        world.run(0.6);
        let (summary, stats) =
            (world.summary().unwrap(), renderer.world_stats(world, None).unwrap());
        let counts = [stats.bodies, stats.awake, stats.contacts].map(|count| count as usize);
        assert_eq!(counts, [summary.bodies, summary.awake, summary.contacts]);
        assert!(summary.contacts > 100);
        near(stats.kinetic_energy / summary.kinetic_energy as f32, 1.0, 1e-4);
    }
}

#[test]
fn a_frame_on_the_gpu_moves_no_bodies_to_or_from_the_host() {
    let Some(gpu) = gpu() else { return };
    let scene = built_in("stacks", 1000);
    let mut playback = scene.start_in(world_on(gpu, scene.settings().clone()).unwrap()).unwrap();
    let (mut renderer, world) = (Renderer::new(gpu), playback.world());
    let frame_settings = frame_with(RenderOptions::default().with(Layer::Contacts, true));
    renderer.draw(world, None, &frame_settings).unwrap();
    let before = (renderer.bytes_uploaded(), engine_of(world).counters().bytes_read_back);
    renderer.draw(world, None, &frame_settings).unwrap();
    // Besides the parameters, only the frame's uniforms may be uploaded.
    let other_bytes =
        renderer.bytes_uploaded() - before.0 - size_of::<internals::records::Params>() as u64;
    assert!(other_bytes < 256, "{other_bytes} bytes");
    assert_eq!(engine_of(world).counters().bytes_read_back, before.1);
}

#[test]
fn the_camera_frames_the_bodies_but_not_one_that_has_fallen_off() {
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
    let [low, high] = bounding_rect(block.map(|corner| project(&camera, corner) / SIZE.as_vec2()));
    assert!(low.min_element() > 0.0 && high.max_element() < 1.0, "{low} to {high}");
    assert!((high - low).max_element() > 0.7, "{low} to {high}");
}

#[test]
fn a_fallen_body_is_ignored_in_a_small_scene_too() {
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
