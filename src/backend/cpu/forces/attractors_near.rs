//! Visits the attractors that may reach a point.
//!
//! The CPU twin of `shaders/forces/attractors_near.wgsl`.

use glam::Vec3;

use crate::pipeline::records::{Aabb, Attractor};

/// The attractors whose leaves in `bvh` contain `point`, or all of them if there is no BVH.
pub fn attractors_near<'a>(
    point: Vec3,
    attractors: &'a [Attractor],
    bvh: &'a [Aabb],
) -> impl Iterator<Item = &'a Attractor> {
    let (all, mut cursor) = if bvh.is_empty() { (attractors, 0) } else { (&[][..], 1_usize) };
    let next_leaf = move || {
        while let node @ 1.. = cursor {
            let is_inside = (bvh[node].min.cmple(point) & point.cmple(bvh[node].max)).all();
            if is_inside && node < attractors.len() {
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
