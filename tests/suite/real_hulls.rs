//! Shapes that displace water in place of colliders, long hulls in waves, and concave dynamic bodies.

use std::f32::consts::{PI, TAU};

use flotsam::internals::next_step;

use crate::support::*;

/// The corners of each face of a box, counter-clockwise from outside.
const FACES: [[u32; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

fn corners((center, size): ([f32; 3], [f32; 3])) -> impl Iterator<Item = Vec3> {
    let unit = |k: u32| Vec3::from([1, 2, 4].map(|bit| f32::from(k & bit != 0))) - 0.5;
    (0..8).map(move |k| Vec3::from(center) + Vec3::from(size) * unit(k))
}

/// The vertices and the triangles of boxes, each given by its centre and its size.
fn boxes(boxes: &[([f32; 3], [f32; 3])]) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let faces = (0..boxes.len() as u32).flat_map(|n| FACES.map(|face| face.map(|k| 8 * n + k)));
    (
        boxes.iter().copied().flat_map(corners).collect(),
        faces.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
    )
}

fn mesh((vertices, triangles): (Vec<Vec3>, Vec<[u32; 3]>)) -> Collider {
    Collider::mesh(&TriangleMesh::new(vertices, &triangles).unwrap())
}

/// A ring about Y. Its seams do not close exactly, as sin 2π is not zero.
fn torus(major: f32, minor: f32, sides: u32) -> Collider {
    let point = |k: u32| {
        let [around, tube] =
            [k / (sides + 1), k % (sides + 1)].map(|n| TAU * n as f32 / sides as f32);
        Quat::from_rotation_y(around) * vec3(major + minor * tube.cos(), minor * tube.sin(), 0.0)
    };
    let quads = (0..sides * sides).map(|k| k / sides * (sides + 1) + k % sides);
    let triangles =
        quads.flat_map(|k| [[k, k + sides + 1, k + 1], [k + 1, k + sides + 1, k + sides + 2]]);
    mesh(((0..(sides + 1).pow(2)).map(point).collect(), triangles.collect()))
}

#[test]
fn a_hollow_boat_carries_its_cargo_inside() {
    let floor = Collider::cuboid([2.0, 0.1, 4.0]).at([0.0, -0.25, 0.0]);
    for settings in [marine(), earth().water(Water::at(0.0))] {
        for mut world in worlds(settings) {
            let boat = world.put(
                solid(floor.clone(), [0.0, 0.12, 0.0])
                    .mass(600.0)
                    .displacement(Collider::cuboid([2.0, 0.6, 4.0])),
            );
            let cargo = world.put(block([0.5; 3], [0.0, 0.17, 0.0], 1000.0).buoyancy(false));
            world.run(3.0);
            near(world.get(boat).position.y, 0.3 - 1600.0 / 8000.0, 3e-3);
            near(world.get(cargo).position.y, 0.15, 4e-3);
            near(world.wetness(&[boat]).unwrap()[0].share, 1.0 / 3.0, 0.01);
        }
    }
}

#[test]
fn a_large_concave_mesh_is_shared_among_threads_and_survives_a_snapshot() {
    let ring = torus(3.0, 0.5, 96);
    let volume = 2.0 * PI * PI * 3.0 * 0.25;
    for mut world in worlds(marine()) {
        // Mirrored, it is inside out.
        let body = Body::dynamic().mass(500.0 * volume).inertia([3e4, 6e4, 3e4], Quat::IDENTITY);
        let body = world.put(body.displacement(ring.clone().scale([-1.0, 1.0, 1.0])));
        world.run(0.1);
        near(world.wetness(&[body]).unwrap()[0].share, 0.5, 1e-3);
        near3(world.get(body).velocity, Vec3::ZERO, 2e-3);
        assert!(next_step(&mut world).unwrap().params.piece_count > 50);

        let snapshot = world.snapshot().unwrap();
        world.run(0.05);
        let hash = world.hash();
        world.restore(&snapshot).unwrap();
        world.run(0.05);
        assert_eq!(world.hash(), hash);
        world.body(body).unwrap().set_displacements([]).unwrap();
        assert_eq!(next_step(&mut world).unwrap().params.piece_count, 0);
    }
}

#[test]
fn an_open_mesh_is_refused_with_the_place_of_its_hole() {
    let mut world = World::new(marine(), Backend::Cpu).unwrap();
    let (vertices, triangles) = boxes(&[([0.0; 3], [2.0; 3]), ([7.0, 0.0, 0.0], [2.0; 3])]);
    let without_a_face = triangles[..22].to_vec();
    let mut flipped = triangles.clone();
    flipped[23].swap(0, 1);
    for triangles in [without_a_face, flipped] {
        let error = world
            .add(Body::dynamic().displacement(mesh((vertices.clone(), triangles))))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("not closed") && error.contains(", 1.0] to [") && error.contains("[6.0"),
            "{error}"
        );
    }
}

#[test]
fn a_mirrored_part_that_is_inside_out_is_refused() {
    let mut world = World::new(marine(), Backend::Cpu).unwrap();
    let (vertices, mut triangles) = boxes(&[([0.0; 3], [3.0; 3]), ([7.0, 0.0, 0.0], [2.0; 3])]);
    triangles[12..].iter_mut().for_each(|triangle| triangle.swap(0, 1));
    let error = world.add(Body::dynamic().displacement(mesh((vertices, triangles)))).unwrap_err();
    assert!(error.to_string().contains("inside out, at [6.0, "), "{error}");
}

#[test]
fn a_hull_without_mass_and_a_line_that_is_too_short_get_warnings() {
    let scene = parse(
        "body = [{ name = 'boat', position = [3, 0, 0], displacement = { shape = 'box' } }]
        joint = [{ kind = 'mooring', body = 'boat', connected_anchor = [0, -4, 0], length = 4.5, weight = 1 }]",
    );
    let [hull, line] = scene.warnings() else { panic!("{:?}", scene.warnings()) };
    assert!(hull.contains("body[0].displacement") && line.contains("start 5.000 m apart"));
}

/// The volume under a wave, and its moment, against their integrals over the waterplane.
#[test]
fn long_hulls_meshes_and_discs_feel_the_crests() {
    let (amplitude, k) = (0.2, TAU / 12.0);
    let barge = ([0.0; 3], [30.0, 2.0, 4.0]);
    let hull = Collider::convex(&ConvexHull::new(corners(barge)).unwrap());
    let disc_beam = |x: f32| 2.0 * (225.0 - x * x).sqrt();
    let shapes: [(Collider, &dyn Fn(f32) -> f32); 3] = [
        (hull, &|_| 4.0),
        (mesh(boxes(&[barge])), &|_| 4.0),
        (Collider::cylinder(15.0, 2.0), &disc_beam),
    ];
    let wave = Wave::new(amplitude, 12.0, [1.0, 0.0]).phase(1.0);
    for mut world in worlds(earth().water(Water::at(0.0).model(WaterModel::Marine).wave(wave))) {
        shapes.iter().for_each(|(shape, _)| {
            _ = world.put(Body::dynamic().mass(1e5).displacement(shape.clone()))
        });
        world.step().unwrap();
        let states = download(&mut world, &[Buffer::BuoyancyStates]).unwrap().buoyancy_states;
        for (state, (_, beam)) in states.iter().zip(&shapes) {
            let stations = (0..3000).map(|n| 0.01 * (n as f32 + 0.5) - 15.0);
            let integral = |weight: &dyn Fn(f32) -> f32| {
                stations.clone().map(|x| 0.01 * beam(x) * weight(x)).sum::<f32>()
            };
            let (rise, area) = (|x: f32| amplitude * (k * x + 1.0).sin(), integral(&|_| 1.0));
            near(state.volume - area, integral(&rise), 0.005 * amplitude * area);
            near(state.moment.x, integral(&|x| x * rise(x)), 0.05 * amplitude * area);
        }
    }
}

#[test]
fn a_dynamic_tray_keeps_its_hollow() {
    let rims = [-0.9, 0.9]
        .map(|at| [([at, 0.5, 0.0], [0.2, 0.6, 2.0]), ([0.0, 0.5, at], [1.6, 0.6, 0.2])]);
    let mut obj = String::new();
    for &part in [([0.0, 0.1, 0.0], [2.0, 0.2, 2.0])].iter().chain(rims.as_flattened()) {
        obj += "o part\n";
        obj.extend(corners(part).map(|Vec3 { x, y, z }| format!("v {x} {y} {z}\n")));
        // Groups within an object do not split it.
        obj.extend(
            FACES
                .map(|face| face.map(|k| k as i32 - 8))
                .map(|[a, b, c, d]| format!("g side\nf {a} {b} {c} {d}\n")),
        );
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("tray.obj"), obj).unwrap();
    for (parts, tolerance) in [("objects", 0.002), ("auto", 0.05)] {
        let text = format!(
            "body = [
                {{ kind = 'static', position = [0, -0.5, 0], collider = {{ shape = 'box', size = [9, 1, 9] }} }},
                {{ mass = 20, collider = {{ shape = 'convex', file = 'tray.obj', parts = '{parts}' }} }},
                {{ name = 'ball', position = [0, 1, 0], collider = {{ shape = 'sphere', radius = 0.2 }} }},
            ]"
        );
        std::fs::write(folder.path().join("tray.toml"), text).unwrap();
        for mut playback in playbacks(
            &Scene::open(folder.path().join("tray.toml"), &SceneOptions::default()).unwrap(),
        ) {
            let ball = playback.body("ball").unwrap();
            playback.world().run(0.7);
            near(playback.world().get(ball).position.y, 0.4, tolerance);
        }
    }
}
