//! Builds an implicit BVH: sorts its leaves along a Hilbert curve, and fits a complete binary tree
//! over them. Node k has the children 2k and 2k + 1, and n leaves are the nodes n to 2n − 1.
//!
//! The CPU twin of `shaders/broadphase/hilbert_order.wgsl`, `shaders/lists/fit_bvh.wgsl` and
//! `shaders/lists/forest.wgsl`.

use std::ops::Range;

use rayon::prelude::*;

use super::grid::quantise;
use crate::backend::cpu::common::MIN_TASK_LEN;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::query::HILBERT_ORIGIN;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::records::{Aabb, KeyValue, WorldParams, Worlds};

/// Fills `order` with the indices of its items, sorted by their bodies' worlds and then by the
/// centres of their AABBs.
pub fn sort(order: &mut [KeyValue], worlds: Worlds, aabb_of: impl Fn(usize) -> Aabb + Sync) {
    let key_of =
        |aabb: Aabb| (worlds.index_of(aabb.body), hilbert_index(&aabb, worlds.of(aabb.body)));
    let items = (0..order.len()).into_par_iter().with_min_len(MIN_TASK_LEN);
    let mut keys: Vec<_> = items.map(|i| (key_of(aabb_of(i)), i)).collect();
    keys.par_sort_unstable();
    for (item, ((world, index), i)) in order.iter_mut().zip(keys) {
        // The GPU sorts by the parts of the key in turn, and is left with the highest.
        let key = if worlds.params.len() > 1 { world as u32 } else { (index >> 24) as u32 };
        *item = KeyValue { key, value: i as u32 };
    }
}

/// Builds a tree over each of these ranges of `order`.
pub fn fit(
    forest: &mut [Aabb],
    order: &[KeyValue],
    trees: impl Iterator<Item = Range<usize>>,
    aabb_of: impl Fn(usize) -> Aabb,
) {
    for leaves in trees {
        fit_tree(&mut forest[2 * leaves.start..2 * leaves.end], &order[leaves], &aabb_of);
    }
}

/// Writes the leaves in this order, each with its item's index as its `body`, and fits the rest.
fn fit_tree(bvh: &mut [Aabb], order: &[KeyValue], aabb_of: impl Fn(usize) -> Aabb) {
    let n = order.len();
    for (rank, item) in order.iter().enumerate() {
        // The leaves on the deepest level are leftmost.
        bvh[n + (rank + (2 << n.ilog2())) % n] =
            Aabb { body: item.value, ..aabb_of(item.value as usize) };
    }
    for node in (1..n).rev() {
        let [left, right] = [bvh[2 * node], bvh[2 * node + 1]];
        bvh[node] = Aabb {
            min: left.min.min(right.min),
            body: NONE,
            max: left.max.max(right.max),
            flags: BodyFlags::empty(),
        };
    }
}

/// The 48-bit Hilbert index of the AABB's centre, by Skilling's transform (2004).
fn hilbert_index(aabb: &Aabb, world: &WorldParams) -> u64 {
    let center = (quantise(aabb.min, world) + quantise(aabb.max, world)) >> 2_u32;
    let mut p = center.to_array().map(|x| (x as u32).wrapping_add(HILBERT_ORIGIN) & 0xffff);
    // From the coarsest octant to the finest, undo the curve's reflections and rotations.
    for bit in (1..16).rev().map(|shift| 1 << shift) {
        for k in 0..3 {
            let is_set = p[k] & bit != 0;
            let swapped = if is_set { 0 } else { (p[0] ^ p[k]) & (bit - 1) };
            p[0] ^= if is_set { bit - 1 } else { swapped };
            p[k] ^= swapped;
        }
    }
    // Decode the Gray code, and interleave the bits of the three axes.
    p[1] ^= p[0];
    p[2] ^= p[1];
    let parity = [1, 2, 4, 8].iter().fold(p[2] >> 1, |parity, shift| parity ^ parity >> shift);
    let bits = (0..16).rev().flat_map(|shift| p.map(|x| (x ^ parity) >> shift & 1));
    bits.fold(0, |key, bit| key << 1 | u64::from(bit))
}
