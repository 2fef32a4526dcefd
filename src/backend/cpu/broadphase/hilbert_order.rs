//! Builds an implicit BVH: sorts its leaves along a Hilbert curve, and fits a complete binary tree
//! over them. Node k has the children 2k and 2k + 1, and n leaves are the nodes n to 2n − 1.
//!
//! The CPU twin of `shaders/broadphase/hilbert_order.wgsl` and `shaders/lists/fit_bvh.wgsl`.

use rayon::prelude::*;

use super::grid::Grid;
use crate::backend::cpu::common::MIN_TASK_LEN;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::query::HILBERT_ORIGIN;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::records::{Aabb, KeyValue, Params};

/// Fills `order` with the indices of its items, sorted by the centres of their AABBs.
pub fn sort(order: &mut [KeyValue], params: &Params, aabb_of: impl Fn(usize) -> Aabb + Sync) {
    let items = (0..order.len()).into_par_iter().with_min_len(MIN_TASK_LEN);
    let mut keys: Vec<_> = items.map(|i| (hilbert_index(&aabb_of(i), &Grid(params)), i)).collect();
    keys.par_sort_unstable();
    for (item, (key, i)) in order.iter_mut().zip(keys) {
        // The GPU sorts by the two halves of the key in turn, and is left with the high half.
        *item = KeyValue { key: (key >> 24) as u32, value: i as u32 };
    }
}

/// Writes the leaves in this order, each with its item's index as its `body`, and fits the rest.
pub fn fit(bvh: &mut [Aabb], order: &[KeyValue], aabb_of: impl Fn(usize) -> Aabb) {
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
fn hilbert_index(aabb: &Aabb, grid: &Grid) -> u64 {
    let center = (grid.quantise(aabb.min) + grid.quantise(aabb.max)) >> 2_u32;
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
