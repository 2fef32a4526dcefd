//! Contact depth and normal against parry3d's.

use flotsam::internals::constants::FAR;
use flotsam::internals::constants::narrowphase::COS_ALIGNED;
use flotsam::internals::flags::ManifoldFlags;
use parry3d::query;
use proptest::prelude::*;

use crate::solids::*;
use crate::support::arbitrary::*;
use crate::support::*;

/// Such boxes are clipped face against face, so that they meet along a line and do not rock.
fn have_edges_side_by_side(a: &Solid, b: &Solid) -> bool {
    let turn = a.rotation.inverse() * b.rotation;
    a.kind + b.kind == 0
        && Vec3::AXES.iter().any(|&axis| (turn * axis).abs().max_element() > COS_ALIGNED)
}

/// Two solids, the offset that overlaps them by `depth`, and parry's normal there.
fn touching() -> impl Strategy<Value = (Solid, Solid, Vec3, f32, Vec3)> {
    (any_solid(), any_solid(), vector(-1.0, 1.0), 0.002_f32..0.03).prop_filter_map(
        "parry's depth is not the overlap along its own normal",
        |(a, b, toward, depth)| {
            let contact = |offset| {
                query::contact(
                    &a.pose(Vec3::ZERO),
                    &*a.parrys(),
                    &b.pose(offset),
                    &*b.parrys(),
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
            // Parry's search sometimes stops short on round shapes, or gives NaN.
            let overlap = a.support(normal) + b.support(-normal) - offset.dot(normal);
            ((overlap + close.dist).abs() < 1e-4).then_some((a, b, offset, -close.dist, normal))
        },
    )
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn depth_and_normal_match_parrys(cases in prop::collection::vec(touching(), 400)) {
        for mut world in worlds(space()) {
            for (k, (a, b, offset, ..)) in cases.iter().enumerate() {
                let origin = 10.0 * vec3((k % 20) as f32, (k / 20) as f32, 0.0);
                world.put(solid(a.ours(), origin));
                world.put(solid(b.ours(), origin + offset));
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
                let ours = -manifold.separation.min_element();
                // The search on a hull may settle on an axis that is only the shallowest among its neighbours.
                let overlap = a.support(normal) + b.support(-normal) - offset.dot(normal);
                if a.kind.max(b.kind) == 3 && ours > depth + 0.003 {
                    prop_assert!((ours - overlap).abs() < 0.003, "{} deep, but {} along its normal", ours, overlap);
                    local_minima += 1;
                    continue;
                }
                prop_assert!((ours - depth).abs() < 0.003, "{} deep, not {}: {:?}", ours, depth, (a, b, offset));
                // A normal within 5° of a face's is taken as that. Where two axes
                // are as shallow as each other, either is right.
                other_normals += usize::from(normal.dot(their_normal) < 0.995 && a.kind.max(b.kind) < 3);
                if normal.dot(their_normal) < 0.995 && !have_edges_side_by_side(&a, &b) {
                    // A hull's normal is turned up to 1° to a face's, whose far end is then in the way.
                    let length = 2.0 * a.half.length().min(b.half.length());
                    let turned = if a.kind.max(b.kind) == 3 { length * 1.0_f32.to_radians() } else { 0.0 };
                    prop_assert!(overlap < depth + 0.003 + turned, "{} along {}: {:?}", overlap, normal, cases[pair.a as usize / 2]);
                }
            }
            prop_assert!(local_minima <= cases.len() / 100, "{} local minima", local_minima);
            prop_assert!(other_normals < cases.len() / 15, "{} normals differ", other_normals);
        }
    }
}

#[test]
fn flat_contacts_get_all_their_points() {
    let lying = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    let (block, log) = (Collider::cuboid(Vec3::ONE), Collider::capsule(0.5, 3.0).rotation(lying));
    let twisted = block.clone().rotation(Quat::from_rotation_y(0.7));
    let (ball, drum) = (Collider::sphere(0.5), Collider::cylinder(0.7, 1.0));
    for (below, above, points) in [
        (&block, &block, 4),
        (&block, &twisted, 4),
        (&block, &log, 2),
        (&log, &log, 2),
        (&block, &ball, 1),
        (&drum, &drum, 4),
        (&drum, &twisted, 4),
        (&drum, &log, 2),
        (&drum, &ball, 1),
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
            let gaps: Vec<f32> =
                manifold.separation.to_array().into_iter().filter(|&gap| gap < FAR).collect();
            assert_eq!(gaps.len(), points);
            gaps.iter().for_each(|&gap| near(gap, -0.001, 1e-5));
        }
    }
}
