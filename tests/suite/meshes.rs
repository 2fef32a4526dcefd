//! Tests collisions with triangle meshes, and the removal of ghost contacts at internal edges and
//! at seams between colliders. Other test files use the shapes defined here.

use std::f32::consts::FRAC_PI_2;

use crate::support::*;

/// A material with no friction and no restitution.
pub const SLICK: Material = Material::new(0.0, 0.0);

/// A square height field of side `size`, centred on the origin, with `cells` × `cells` quads and y
/// = `height(x, z)`.
pub fn mesh_of(cells: u32, size: f32, height: impl Fn(f32, f32) -> f32) -> TriangleMesh {
    let (n, coordinate) = (cells + 1, |k: u32| size * (k as f32 / cells as f32 - 0.5));
    let vertex = |k| {
        vec3(coordinate(k % n), height(coordinate(k % n), coordinate(k / n)), coordinate(k / n))
    };
    let corners = (0..n * cells).filter(|k| k % n < cells);
    let triangles: Vec<_> =
        corners.flat_map(|k| [[k, k + n, k + 1], [k + 1, k + n, k + n + 1]]).collect();
    TriangleMesh::new((0..n * n).map(vertex), &triangles).unwrap()
}

/// A flat square mesh at y = 0.
pub fn floor_mesh(cells: u32, size: f32) -> TriangleMesh {
    mesh_of(cells, size, |_, _| 0.0)
}

/// The corners of a unit cube that is centred on the origin.
pub fn cube_points() -> [Vec3; 8] {
    std::array::from_fn(|k| Vec3::from([1, 2, 4].map(|bit| f32::from(k & bit != 0) - 0.5)))
}

/// A closed unit cube whose triangles face outward.
pub fn cube_mesh() -> TriangleMesh {
    let faces =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    TriangleMesh::new(
        cube_points(),
        faces.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).as_flattened(),
    )
    .unwrap()
}

/// A box, a sphere, a lying capsule, a convex hull and a cylinder, each 1 m high.
pub fn every_shape() -> [Collider; 5] {
    [
        Collider::cuboid(Vec3::ONE),
        Collider::sphere(0.5),
        Collider::capsule(0.5, 2.0).rotation(Quat::from_rotation_x(FRAC_PI_2)),
        Collider::convex(&ConvexHull::new(cube_points()).unwrap()),
        Collider::cylinder(0.6, 1.0),
    ]
}

/// Slides every shape across `floor`, and asserts that none is lifted, slowed or deflected.
fn assert_slides_smoothly(floor: &[Body], speed: f32) {
    for mut world in worlds(earth()) {
        world.add_bodies(floor.to_vec()).unwrap();
        let velocity = vec3(speed, 0.0, 0.06 * speed);
        let slider = |(k, shape): (usize, Collider)| {
            solid(shape.material(SLICK), [-15.0, 0.5, 4.0 * k as f32 - 8.1]).velocity(velocity)
        };
        let sliders = world.add_bodies(every_shape().into_iter().enumerate().map(slider)).unwrap();
        for _ in 0..90 {
            world.step().unwrap();
            for state in world.states(&sliders).unwrap() {
                near(state.position.y, 0.5, 1e-3);
                near3(state.velocity, velocity, 0.02);
            }
        }
    }
}

#[test]
fn internal_mesh_edges_cause_no_ghost_collisions_even_when_mirrored() {
    let floor = Collider::mesh(&floor_mesh(60, 20.0)).material(SLICK);
    assert_slides_smoothly(&[Body::fixed().collider(floor.clone().scale([2.0, 1.0, 2.0]))], 8.0);
    assert_slides_smoothly(&[Body::kinematic().collider(floor.scale([-2.0, 3.0, 2.5]))], 1.0);
}

#[test]
fn seams_between_colliders_cause_no_ghost_collisions() {
    let [block, _, _, hull, _] = every_shape();
    let sheet = Collider::mesh(&floor_mesh(1, 1.0)).at([0.0, 0.5, 0.0]);
    for (tile, width, speed) in
        [(block.clone(), 2.0, 9.0), (block, 0.7, 2.0), (hull, 2.0, 7.0), (sheet, 2.0, 7.0)]
    {
        let tiles_per_side = (22.0 / width) as u32;
        let tile = |k: u32| {
            let position = vec3((k / tiles_per_side) as f32, 0.0, (k % tiles_per_side) as f32)
                * width
                - vec3(17.0, 0.5, 10.0);
            Body::fixed()
                .at(position)
                .scale([width, 1.0, width])
                .collider(tile.clone().material(SLICK))
        };
        assert_slides_smoothly(
            &Vec::from_iter((0..tiles_per_side * tiles_per_side).map(tile)),
            speed,
        );
    }
}

#[test]
fn ghost_contact_removal_keeps_the_contact_with_a_real_step() {
    for (k, shape) in every_shape().into_iter().enumerate() {
        for step in [Collider::cuboid(Vec3::ONE), Collider::mesh(&cube_mesh())] {
            for mut world in worlds(slope(10.0)) {
                world.put(ground_of(SLICK));
                world.put(
                    Body::fixed().at([3.0, 0.0, 0.0]).scale([2.0, 0.9, 9.0]).collider(step.clone()),
                );
                let slider = world.put(solid(shape.clone().material(SLICK), [1.0, 0.5, 0.0]));
                world.run(2.0);
                // The step's face is at x = 2, and each shape stops its half width short of it. The
                // round ones touch its top edge, 5 cm below their centres: 2 − √(0.5² − 0.05²) =
                // 1.5025.
                near3(
                    world.get(slider).position.with_z(0.0),
                    [[1.5, 1.5025, 1.5025, 1.5, 1.4][k], 0.5, 0.0],
                    0.01,
                );
            }
        }
    }
}

#[test]
fn a_mesh_is_one_sided() {
    for mut world in worlds(earth()) {
        world.put(Body::fixed().collider(Collider::mesh(&floor_mesh(2, 20.0))));
        let ball = world.put(ball([1.0, -3.0, 2.0]).velocity([0.0, 12.0, 0.0]));
        world.run(1.2);
        near(world.get(ball).position.y, -3.0 + 12.0 * 1.2 - 0.5 * G * 1.2 * 1.2, 0.4);
        world.run(2.0);
        near(world.get(ball).position.y, 0.5, 1e-3);
    }
}

#[test]
fn a_slab_on_thousands_of_triangles_is_supported_and_reports_one_contact() {
    for mut world in worlds(earth()) {
        world.put(Body::fixed().collider(Collider::mesh(&floor_mesh(200, 8.0))));
        let slab = world.put(
            solid(Collider::cuboid([5.0, 1.0, 5.0]), [0.03, 0.5, 0.0]).mass(10.0).events(true),
        );
        world.run(1.0);
        near3(world.get(slab).position, [0.03, 0.5, 0.0], 1e-3);
        assert_eq!(world.summary().unwrap().contacts, 1);
        let events = world.take_events().unwrap();
        assert_eq!((events.len(), events[0].kind), (60, EventKind::CollisionEnter));
        near(events[59].contact.unwrap().impulse, 10.0 * G * DT, 0.01);
        let top = world.put(cube([2.0, 1.5, 2.0]));
        world.run(1.0);
        near3(world.get(top).position, [2.0, 1.5, 2.0], 3e-3);
    }
}

#[test]
fn a_ball_rests_in_a_concave_vertex_and_a_plank_on_a_convex_edge() {
    for mut world in worlds(earth()) {
        let funnel = mesh_of(2, 8.0, |x, z| x.abs() + z.abs());
        world.put(Body::fixed().collider(Collider::mesh(&funnel)));
        world.put(Body::fixed().at([20.0, 0.0, 0.0]).collider(Collider::mesh(&mesh_of(
            8,
            8.0,
            |x, _| -x.abs(),
        ))));
        let ball = world.put(ball([0.0, 1.5, 0.0]));
        let plank = world.put(solid(Collider::cuboid([3.0, 0.2, 1.5]), [20.0, 0.1, 0.2]));
        world.run(1.5);
        // The funnel's normals are (±1, 1, ±1) / √3, so the ball's centre rests at r √3.
        near3(world.get(ball).position, [0.0, 0.5 * 3.0_f32.sqrt(), 0.0], 5e-3);
        near3(world.get(plank).position, [20.0, 0.1, 0.2], 5e-3);
    }
}

#[test]
fn a_smooth_mesh_gives_a_sphere_the_interpolated_normal() {
    let trough = mesh_of(16, 8.0, |x, _| 0.1 * x * x);
    // At x = 1.1 the flat triangle's slope is 0.25, and the parabola's is 0.2 x = 0.22.
    for (collider, slope) in
        [(Collider::mesh(&trough), 0.25), (Collider::smooth_mesh(&trough), 0.22)]
    {
        for mut world in worlds(earth().events(true)) {
            world.put(Body::fixed().collider(collider.clone()));
            world.put(ball(vec3(1.1, 0.125, 0.25) + 0.499 * vec3(-0.25, 1.0, 0.0).normalize()));
            world.step().unwrap();
            let normal = world.take_events().unwrap()[0].contact.unwrap().normal;
            near(-normal.x / normal.y, slope, 0.003);
        }
    }
}

#[test]
fn a_kinematic_mesh_carries_its_load() {
    for mut world in worlds(earth()) {
        let velocity = vec3(1.0, 0.5, 0.0);
        world.put(
            Body::kinematic().velocity(velocity).collider(Collider::mesh(&floor_mesh(6, 4.0))),
        );
        let load = world.put(cube([0.0, 0.5, 0.0]).velocity(velocity));
        world.run(2.0);
        near3(world.get(load).position, [2.0, 1.5, 0.0], 5e-3);
    }
}

#[test]
fn a_closed_mesh_trigger_covers_its_interior() {
    for mut world in worlds(space()) {
        world.put(
            Body::fixed()
                .collider(Collider::mesh(&cube_mesh()).scale([-6.0, 6.0, 6.0]).trigger(true)),
        );
        world.put(ball([-5.05, 0.3, 0.2]).velocity([6.0, 0.0, 0.0]).events(true));
        world.run(2.0);
        let events = world
            .take_events()
            .unwrap()
            .into_iter()
            .filter(|event| event.kind != EventKind::TriggerStay);
        let transitions: Vec<_> = events.map(|event| (event.kind, event.step)).collect();
        assert_eq!(transitions, [(EventKind::TriggerEnter, 17), (EventKind::TriggerExit, 87)]);
    }
}

#[test]
fn bodies_share_mesh_storage_and_freed_storage_is_reused() {
    for mut world in worlds(earth()) {
        let geometry_words =
            |world: &mut World| download(world, &[Buffer::Geometry]).unwrap().geometry.len();
        let mesh = Collider::mesh(&floor_mesh(10, 1.0));
        let scaled = |k| Body::fixed().collider(mesh.clone()).scale(Vec3::splat(k as f32));
        let bodies = world.add_bodies((1..9).map(scaled)).unwrap();
        // The pool holds one copy of the mesh: 200 triangles of 7 words each.
        assert_eq!(geometry_words(&mut world), 7 * 200);
        world.remove_bodies(&bodies).unwrap();
        world.run(0.2);
        world.put(Body::fixed().collider(Collider::mesh(&floor_mesh(9, 5.0))));
        let block = world.put(cube([0.0, 0.5, 0.0]));
        world.run(0.5);
        assert_eq!(geometry_words(&mut world), 7 * 200);
        near(world.get(block).position.y, 0.5, 1e-3);
        let message = world.add(Body::dynamic().collider(mesh)).unwrap_err();
        assert!(message.to_string().contains("`convex`"), "{message}");
    }
}

#[test]
fn a_heavy_load_does_not_press_a_thin_board_through_a_mesh() {
    for mut world in worlds(earth()) {
        world.put(Body::fixed().collider(Collider::mesh(&floor_mesh(8, 8.0))));
        let board =
            world.put(solid(Collider::cuboid([2.0, 0.02, 2.0]), [0.0, 0.01, 0.0]).mass(5.0));
        world.put(cube([0.0, 1.52, 0.0]).mass(50.0));
        world.run(3.0);
        near(world.get(board).position.y, 0.01, 3e-3);
    }
}

#[test]
fn a_shape_cast_along_a_mesh_does_not_hit_internal_edges() {
    for mut world in worlds(earth()) {
        world.put(Body::fixed().collider(Collider::mesh(&floor_mesh(8, 20.0))));
        for shape in every_shape() {
            let along = Ray::new([0.3, 0.5, 0.2], [1.0, 0.0, 0.4]);
            assert_eq!(world.cast_shape(&shape, along, QueryFilter::default()).unwrap(), None);
        }
    }
}
