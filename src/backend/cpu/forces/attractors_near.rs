//! Visits the attractors that may reach a point.
//!
//! The CPU twin of `shaders/forces/attractors_near.wgsl`.

use glam::Vec3;

use crate::pipeline::flags::Features;
use crate::pipeline::records::{Aabb, Attractor, WorldParams};

/// The world's attractors whose leaves in its BVH contain `point`, or all of them if it has no BVH.
pub fn attractors_near<'a>(
    point: Vec3,
    world: &WorldParams,
    attractors: &'a [Attractor],
    forest: &'a [Aabb],
) -> impl Iterator<Item = &'a Attractor> + use<'a> {
    let (leaves, leaf_count) = (world.attractors(), world.attractor_count as usize);
    let (all, bvh, mut cursor) = if world.has(Features::ATTRACTOR_BVH) {
        (&[][..], &forest[2 * leaves.start..], 1_usize)
    } else {
        (&attractors[leaves], &[][..], 0)
    };
    let next_leaf = move || {
        while let node @ 1.. = cursor {
            let is_inside = (bvh[node].min.cmple(point) & point.cmple(bvh[node].max)).all();
            if is_inside && node < leaf_count {
                cursor = 2 * node;
                continue;
            }
            // Climb while the node is a right child, and then go to its sibling. The root has none.
            let next = (node + 1) >> node.trailing_ones();
            cursor = if next == 1 { 0 } else { next };
            if is_inside {
                return Some(&attractors[bvh[node].body as usize]);
            }
        }
        None
    };
    all.iter().chain(std::iter::from_fn(next_leaf))
}
