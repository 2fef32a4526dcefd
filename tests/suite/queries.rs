//! Checks ray casts, shape casts and overlap queries against parry3d and against closed-form
//! results.

use parry3d::math::Pose;
use parry3d::query::{self, ShapeCastOptions};
use parry3d::shape::SharedShape;
use proptest::prelude::*;

use crate::meshes::{floor_mesh, mesh_of};
use crate::solids::{Solid, any_solid, from_parry, to_parry};
use crate::support::arbitrary::{seeded, vector};
use crate::support::*;

/// Solids, each with its position.
type Scattered = Vec<(Solid, Vec3)>;

fn scattered() -> impl Strategy<Value = Scattered> {
    prop::collection::vec((any_solid(), vector(-6.0, 6.0)), 1..70)
}

/// Generates rays, as an origin above the solids and a unit direction toward a point among them.
fn lines() -> impl Strategy<Value = Vec<(Vec3, Vec3)>> {
    let line = |(from, to): (Vec3, Vec3)| (from.with_y(11.0), (to - from.with_y(11.0)).normalize());
    prop::collection::vec((vector(-9.0, 9.0), vector(-6.0, 6.0)).prop_map(line), 60)
}

/// Adds the solids above a bumpy mesh floor. Returns each body with its shape and pose in parry.
fn set_up(world: &mut World, solids: &Scattered) -> Vec<(BodyHandle, SharedShape, Pose)> {
    let ground = mesh_of(12, 200.0, |x, z| (0.4 * x).sin() + (0.3 * z).cos() - 9.0);
    let vertices = ground.vertices().iter().copied().map(to_parry).collect();
    let mesh = SharedShape::trimesh(vertices, ground.triangles().to_vec()).unwrap();
    let floor = (world.put(Body::fixed().collider(Collider::mesh(&ground))), mesh, Pose::IDENTITY);
    let add = |(solid, at): &(Solid, Vec3)| {
        (
            world.put(Body::fixed().at(*at).collider(solid.collider())),
            solid.parry_shape(),
            solid.pose(*at),
        )
    };
    solids.iter().map(add).chain([floor]).collect()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn ray_casts_match_parry(solids in scattered(), lines in lines()) {
        for mut world in worlds(space()) {
            let bodies = set_up(&mut world, &solids);
            let rays: Vec<Ray> = lines.iter().map(|&(from, direction)| Ray::new(from, 3.0 * direction).within(40.0)).collect();
            for (hit, &(from, direction)) in world.cast_rays(&rays, QueryFilter::default()).unwrap().iter().zip(&lines) {
                let ray = query::Ray::new(to_parry(from), to_parry(direction));
                let hits = bodies.iter().filter_map(|(body, shape, pose)| Some((body, shape.cast_ray_and_get_normal(pose, &ray, 40.0, true)?)));
                let first = hits.min_by(|a, b| a.1.time_of_impact.total_cmp(&b.1.time_of_impact));
                prop_assert_eq!(hit.map(|hit| hit.body), first.map(|first| *first.0));
                if let Some((hit, (_, first))) = hit.zip(first) {
                    near(hit.distance, first.time_of_impact, 2e-3);
                    near3(hit.normal, from_parry(first.normal), 0.03);
                    near3(hit.point, from + direction * hit.distance, 1e-4);
                }
            }
        }
    }

    #[test]
    fn shape_casts_match_parry(solids in scattered(), probe in any_solid(), lines in lines()) {
        let shape = probe.parry_shape();
        for mut world in worlds(space()) {
            let bodies = set_up(&mut world, &solids);
            let rays: Vec<Ray> = lines.iter().map(|&(from, direction)| Ray::new(from, direction).within(40.0)).collect();
            for (hit, &(from, direction)) in world.cast_shapes(&probe.collider(), &rays, QueryFilter::default()).unwrap().iter().zip(&lines) {
                let options = ShapeCastOptions::with_max_time_of_impact(40.0);
                let cast = |(_, other, pose): &(_, SharedShape, Pose)| {
                    query::cast_shapes(&probe.pose(from), to_parry(direction), &*shape, pose, to_parry(Vec3::ZERO), &**other, options).unwrap()
                };
                let first = bodies.iter().filter_map(cast).map(|hit| hit.time_of_impact).reduce(f32::min);
                prop_assert_eq!(hit.is_some(), first.is_some());
                if let Some((hit, first)) = hit.zip(first) {
                    // Compare along the normal, because a grazing hit's distance is
                    // ill-conditioned.
                    near((hit.distance - first) * hit.normal.dot(direction), 0.0, 4e-3);
                    let center = from + direction * hit.distance;
                    near((center - hit.point).dot(hit.normal), probe.support(-hit.normal), 1e-3);
                    let (_, other, pose) = bodies.iter().find(|entry| entry.0 == hit.body).unwrap();
                    near(other.distance_to_point(pose, to_parry(hit.point), true), 0.0, 2e-3);
                }
            }
        }
    }

    #[test]
    fn overlaps_match_parry(solids in scattered(), probe in any_solid(), positions in prop::collection::vec(vector(-9.0, 6.0), 150)) {
        let shape = probe.parry_shape();
        for mut world in worlds(space()) {
            let bodies = set_up(&mut world, &solids);
            for (found, &position) in world.overlaps(&probe.collider(), &positions, QueryFilter::default()).unwrap().iter().zip(&positions) {
                for (body, other, pose) in &bodies {
                    let contact = query::contact(&probe.pose(position), &*shape, pose, &**other, 0.01).unwrap();
                    let separation = contact.map_or(1.0, |contact| contact.dist);
                    prop_assert!(separation.abs() < 1e-3 || found.iter().any(|entry| entry.0 == *body) == (separation < 0.0), "{}", separation);
                }
            }
        }
    }
}

#[test]
fn a_query_sees_every_edit_and_step_and_obeys_its_filter() {
    let (down, unfiltered) = (Ray::new([0.0, 10.0, 0.0], Vec3::NEG_Y), QueryFilter::default());
    for mut world in worlds(space()) {
        let first_hit = |world: &mut World, filter| {
            world.cast_ray(down, filter).unwrap().map(|hit| (hit.body, hit.point.y))
        };
        assert_eq!(first_hit(&mut world, unfiltered), None);
        let floor = world.put(Body::fixed().collider(Collider::mesh(&floor_mesh(2, 10.0))));
        let block = world.put(cube([0.0, 2.0, 0.0]).layer(3));
        let zone = world
            .put(Body::fixed().at([0.0, 6.0, 0.0]).collider(Collider::sphere(1.0).trigger(true)));
        assert_eq!(first_hit(&mut world, unfiltered), Some((block, 2.5)));
        assert_eq!(first_hit(&mut world, unfiltered.triggers(true)), Some((zone, 7.0)));
        assert_eq!(first_hit(&mut world, unfiltered.layers(!(1 << 3))), Some((floor, 0.0)));
        assert_eq!(first_hit(&mut world, unfiltered.ignore(block)), Some((floor, 0.0)));
        assert_eq!(world.cast_ray(down.within(7.0), unfiltered).unwrap(), None);

        world
            .body(block)
            .unwrap()
            .set_position([0.0, 3.0, 0.0])
            .unwrap()
            .set_velocity([0.0, 1.0, 0.0])
            .unwrap();
        assert_eq!(first_hit(&mut world, unfiltered), Some((block, 3.5)));
        world.run(1.0);
        near(first_hit(&mut world, unfiltered).unwrap().1, 4.5, 1e-4);
        let from_within = Ray::new([0.0, 4.0, 0.0], Vec3::NEG_Y);
        assert_eq!(world.cast_ray(from_within, unfiltered).unwrap().unwrap().body, floor);
        near(
            world
                .cast_shape(&Collider::sphere(0.2), from_within, unfiltered)
                .unwrap()
                .unwrap()
                .distance,
            3.8,
            1e-3,
        );
        world.remove(block).unwrap();
        assert_eq!(world.cast_ray(Ray::new(Vec3::NEG_Y, Vec3::Y), unfiltered).unwrap(), None);
        assert!(world.cast_ray(Ray::new(Vec3::ZERO, Vec3::ZERO), unfiltered).is_err());
        assert!(world.cast_ray(down, unfiltered.ignore(block)).is_err());
    }
}

#[test]
fn an_overlap_lists_any_number_of_colliders() {
    for mut playback in playbacks(&built_in("stacks", 3000)) {
        let world = playback.world();
        let found =
            world.overlap(&Collider::sphere(500.0), Vec3::ZERO, QueryFilter::default()).unwrap();
        assert!(found.iter().map(|entry| entry.0).eq(world.bodies()));
    }
}

#[test]
fn an_overlap_finds_a_mesh_however_many_of_its_triangles_it_covers() {
    for mut playback in playbacks(&built_in("terrain", 1000)) {
        let world = playback.world();
        let found =
            world.overlap(&Collider::sphere(500.0), Vec3::ZERO, QueryFilter::default()).unwrap();
        assert!(found.iter().map(|entry| entry.0).eq(world.bodies()));
    }
}

/// Old versions of lavapipe cut long loops short. The query must then fail, and not return a wrong
/// hit.
#[test]
fn a_shape_cast_that_starts_over_thousands_of_bodies_is_correct_or_an_error() {
    for mut playback in playbacks(&built_in("stacks", 10_000)) {
        let world = playback.world();
        let target =
            world.add(Body::fixed().at([0.0, 700.0, 0.0]).collider(Collider::sphere(1.0))).unwrap();
        let up = Ray::new(Vec3::ZERO, Vec3::Y);
        match world.cast_shape(&Collider::sphere(500.0), up, QueryFilter::default()) {
            Ok(hit) => assert_eq!(hit.map(|hit| hit.body), Some(target)),
            Err(error) => assert!(error.to_string().contains("Update Mesa"), "{error}"),
        }
    }
}
