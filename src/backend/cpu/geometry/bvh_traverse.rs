//! Stackless traversal of an implicit BVH along a ray, nearer child first.
//! `shaders/geometry/bvh_traverse.wgsl` describes the numbering of the nodes.

use glam::{Vec3, Vec3A};

use crate::pipeline::constants::FAR;
use crate::pipeline::math::signs_nonzero;

/// The state of a traversal. A ray with a zero direction and an `inflation` is an AABB query.
pub struct BvhTraversal {
    /// The next node to visit. The root is 1, and 0 means that the traversal has ended.
    node: u32,
    /// Bit k is set if the sibling of the ancestor k levels up is still to be visited.
    pending: u32,
    leaf_count: u32,
    origin: Vec3A,
    /// 1 / direction, kept finite.
    inverse_direction: Vec3A,
    /// Half extents by which every AABB is grown, which turns the ray into a swept box.
    inflation: Vec3A,
    /// The mesh batch, as [index, count]. Subtrees of about 16 leaves are dealt to the batches in
    /// turn, and the traversal skips those of other batches.
    pub batch: [u32; 2],
}

impl BvhTraversal {
    /// Starts at the root. The inflation is padded for the rounding error of `origin`.
    pub fn new(leaf_count: u32, origin: Vec3, direction: Vec3, inflation: Vec3) -> Self {
        Self {
            node: leaf_count.min(1),
            pending: 0,
            leaf_count,
            origin: origin.into(),
            inverse_direction: (signs_nonzero(direction) / direction.abs().max(Vec3::splat(1e-18)))
                .into(),
            inflation: (inflation + 1e-6 * (origin.abs() + 1.0)).into(),
            batch: [0, 1],
        }
    }

    /// Restricts a new traversal to the subtree under `root`.
    pub fn restrict_to(&mut self, root: u32) {
        self.node = if self.leaf_count == 0 { 0 } else { root };
    }

    /// The index of the next leaf whose AABB the ray enters within `limit`. `aabb_of` gives a
    /// node's minimum and maximum.
    pub fn next_leaf(&mut self, limit: f32, aabb_of: impl Fn(u32) -> [Vec3; 2]) -> Option<u32> {
        let subtree_count = (self.leaf_count / 16).max(1);
        while let node @ 1.. = self.node {
            if (subtree_count..2 * subtree_count).contains(&node)
                && node % self.batch[1] != self.batch[0]
            {
                self.backtrack();
            } else if node >= self.leaf_count {
                self.backtrack();
                return Some(node - self.leaf_count);
            } else {
                let left = self.aabb_entry(aabb_of(2 * node), limit);
                let right = self.aabb_entry(aabb_of(2 * node + 1), limit);
                self.descend(left, right);
            }
        }
        None
    }

    /// Slab test: the ray parameter at which the ray enters the AABB, or `FAR` if it does not
    /// within `limit`.
    #[inline(always)]
    fn aabb_entry(&self, [aabb_min, aabb_max]: [Vec3; 2], limit: f32) -> f32 {
        let t_min = (Vec3A::from(aabb_min) - self.origin - self.inflation) * self.inverse_direction;
        let t_max = (Vec3A::from(aabb_max) - self.origin + self.inflation) * self.inverse_direction;
        let backward = self.inverse_direction.cmplt(Vec3A::ZERO);
        let entry = Vec3A::select(backward, t_max, t_min).max(Vec3A::ZERO).max_element();
        let exit = Vec3A::select(backward, t_min, t_max).min(Vec3A::splat(limit)).min_element();
        if entry <= 1.000_001 * exit { entry } else { FAR }
    }

    /// Moves to the nearer child that the ray hits, given both children's results of the slab test.
    #[inline]
    fn descend(&mut self, left: f32, right: f32) {
        if left == FAR && right == FAR {
            return self.backtrack();
        }
        self.node = 2 * self.node + u32::from(right < left);
        self.pending = 2 * self.pending + u32::from(left < FAR && right < FAR);
    }

    /// Moves to the deepest pending sibling, or ends the traversal if there is none.
    fn backtrack(&mut self) {
        (self.node, self.pending) = match self.pending.trailing_zeros() {
            u32::BITS => (0, 0),
            levels => (self.node >> levels ^ 1, self.pending >> levels ^ 1),
        };
    }
}
