//! Builds the implicit BVH that queries traverse: sorts the colliders along a Hilbert curve, and
//! fits a complete binary tree over them. Node k has the children 2k and 2k + 1, and with n
//! colliders the leaves are nodes n to 2n − 1.
//!
//! The CPU twin of `shaders/query/build_bvh.wgsl`.

use rayon::prelude::*;

use crate::backend::cpu::broadphase::grid::Grid;
use crate::backend::cpu::common::MIN_TASK_LEN;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::query::HILBERT_ORIGIN;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::records::{Aabb, DispatchParams, KeyValue, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { query_aabbs, bvh_order, bvh, .. } = memory;
    let keys = query_aabbs
        .par_iter()
        .with_min_len(MIN_TASK_LEN)
        .map(|aabb| hilbert_index(aabb, &Grid(params)));
    let mut order: Vec<(u64, usize)> = keys.enumerate().map(|(i, key)| (key, i)).collect();
    order.par_sort_unstable();

    let n = query_aabbs.len();
    for (rank, &(key, i)) in order.iter().enumerate() {
        // The GPU sorts by the two halves of the key in turn, and is left with the high half.
        bvh_order[rank] = KeyValue { key: (key >> 24) as u32, value: i as u32 };
        // The leaves on the deepest level are leftmost. A leaf's `body` holds its collider.
        bvh[n + (rank + (2 << n.ilog2())) % n] = Aabb { body: i as u32, ..query_aabbs[i] };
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
