//! Checks the narrowphase's penetration depths and normals against parry3d, and the number of
//! points in face and edge manifolds.

use flotsam::internals::constants::FAR;
use flotsam::internals::constants::narrowphase::COS_ALIGNED;
use flotsam::internals::flags::ManifoldFlags;
use parry3d::query;
use proptest::prelude::*;

use crate::solids::{Solid, any_solid};
use crate::support::arbitrary::{seeded, vector};
use crate::support::*;

/// Such boxes are clipped face against face, so that they touch along a line and do not rock. Their
/// normal may therefore differ from the axis of minimum penetration.
fn are_boxes_with_parallel_edges(a: &Solid, b: &Solid) -> bool {
    let relative_rotation = a.rotation.inverse() * b.rotation;
    a.kind + b.kind == 0
        && Vec3::AXES
            .iter()
            .any(|&axis| (relative_rotation * axis).abs().max_element() > COS_ALIGNED)
}

/// Generates two slightly overlapping solids, as (a, b, the offset of b, parry's penetration depth,
/// parry's normal).
fn touching() -> impl Strategy<Value = (Solid, Solid, Vec3, f32, Vec3)> {
    (any_solid(), any_solid(), vector(-1.0, 1.0), 0.002_f32..0.03).prop_filter_map(
        "parry's depth is not the overlap along its own normal",
        |(a, b, toward, depth)| {
            let contact = |offset| {
                query::contact(
                    &a.pose(Vec3::ZERO),
                    &*a.parry_shape(),
                    &b.pose(offset),
                    &*b.parry_shape(),
                    100.0,
                )
                .unwrap()
                .unwrap()
            };
            let far = 4.5 * toward.normalize();
            let apart = contact(far);
            let offset = far - Vec3::from(apart.normal1.to_array()) * (apart.dist + depth);
            let close = contact(offset);
            let normal = Vec3::from(close.normal1.to_array());
            // Parry's search sometimes stops short on round shapes, or gives NaN. Keep a case only
            // if its depth matches the overlap that the support functions give along its normal.
            let overlap = a.support(normal) + b.support(-normal) - offset.dot(normal);
            ((overlap + close.dist).abs() < 1e-4).then_some((a, b, offset, -close.dist, normal))
        },
    )
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn penetration_depth_and_normal_match_parry(cases in prop::collection::vec(touching(), 400)) {
        for mut world in worlds(space()) {
            for (k, (a, b, offset, ..)) in cases.iter().enumerate() {
                let origin = 10.0 * vec3((k % 20) as f32, (k / 20) as f32, 0.0);
                world.put(solid(a.collider(), origin));
                world.put(solid(b.collider(), origin + offset));
            }
            world.step().unwrap();
            let memory = download(&mut world, &[Buffer::Pairs, Buffer::Manifolds]).unwrap();
            prop_assert_eq!(memory.pairs.len(), cases.len());
            let (mut other_normals, mut local_minima) = (0, 0);
            for (pair, manifold) in memory.pairs.iter().zip(&memory.manifolds) {
                let (a, b, offset, depth, their_normal) = cases[pair.a as usize / 2].clone();
                if !manifold.flags.contains(ManifoldFlags::HAS_POINTS) {
                    prop_assert!(a.kind + b.kind == 0 && depth < 0.005, "only grazing boxes go without: {:?}", (a, b, offset, depth));
                    continue;
                }
                let normal = if pair.a < pair.b { manifold.normal } else { -manifold.normal };
                let our_depth = -manifold.separation.min_element();
                // The search on a hull may settle on an axis that is only the shallowest among its neighbours.
                let overlap = a.support(normal) + b.support(-normal) - offset.dot(normal);
                // The search on a hull may settle on an axis that is only a local minimum of
                // penetration.
                if a.kind.max(b.kind) == 3 && our_depth > depth + 0.003 {
                    prop_assert!((our_depth - overlap).abs() < 0.003, "{} deep, but {} along its normal", our_depth, overlap);
                    local_minima += 1;
                    continue;
                }
                prop_assert!((our_depth - depth).abs() < 0.003, "{} deep, not {}: {:?}", our_depth, depth, (a, b, offset));
                // A normal within 5° of a face normal snaps to it. Where two axes have the same
                // penetration, either is right.
                other_normals += usize::from(normal.dot(their_normal) < 0.995 && a.kind.max(b.kind) < 3);
                if normal.dot(their_normal) < 0.995 && !are_boxes_with_parallel_edges(&a, &b) {
                    // A hull's normal snaps by up to 1° to a face normal, which adds up to that
                    // angle times the shape's length to the overlap.
                    let length = 2.0 * a.half_extents.length().min(b.half_extents.length());
                    let snap_allowance = if a.kind.max(b.kind) == 3 { length * 1.0_f32.to_radians() } else { 0.0 };
                    prop_assert!(overlap < depth + 0.003 + snap_allowance, "{} along {}: {:?}", overlap, normal, cases[pair.a as usize / 2]);
                }
            }
            prop_assert!(local_minima <= cases.len() / 100, "{} local minima", local_minima);
            prop_assert!(other_normals < cases.len() / 15, "{} normals differ", other_normals);
        }
    }
}

#[test]
fn face_and_edge_contacts_get_a_full_manifold() {
    let lying = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    let (block, capsule) =
        (Collider::cuboid(Vec3::ONE), Collider::capsule(0.5, 3.0).rotation(lying));
    let twisted = block.clone().rotation(Quat::from_rotation_y(0.7));
    let (ball, cylinder) = (Collider::sphere(0.5), Collider::cylinder(0.7, 1.0));
    for (below, above, points) in [
        (&block, &block, 4),
        (&block, &twisted, 4),
        (&block, &capsule, 2),
        (&capsule, &capsule, 2),
        (&block, &ball, 1),
        (&cylinder, &cylinder, 4),
        (&cylinder, &twisted, 4),
        (&cylinder, &capsule, 2),
        (&cylinder, &ball, 1),
    ] {
        for mut world in worlds(space()) {
            world
                .add_bodies([
                    solid(below.clone(), [0.0; 3]),
                    solid(above.clone(), [0.1, 0.999, 0.0]),
                ])
                .unwrap();
            world.step().unwrap();
            let manifold = download(&mut world, &[Buffer::Manifolds]).unwrap().manifolds[0];
            let separations: Vec<f32> = manifold
                .separation
                .to_array()
                .into_iter()
                .filter(|&separation| separation < FAR)
                .collect();
            assert_eq!(separations.len(), points);
            separations.iter().for_each(|&separation| near(separation, -0.001, 1e-5));
        }
    }
}
