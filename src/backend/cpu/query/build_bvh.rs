use rayon::prelude::*;

use crate::backend::cpu::broadphase::grid::Grid;
use crate::backend::cpu::common::MIN_TASK_LEN;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::query::CURVE_MIDDLE;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::records::{Aabb, DispatchParams, KeyValue, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { query_aabbs, bvh_order, bvh, .. } = memory;
    let keyed = query_aabbs
        .par_iter()
        .with_min_len(MIN_TASK_LEN)
        .map(|own| place_on_curve(own, &Grid(params)));
    let mut sorted_entries: Vec<(u64, usize)> =
        keyed.enumerate().map(|(i, key)| (key, i)).collect();
    sorted_entries.par_sort_unstable();

    let n = query_aabbs.len();
    for (rank, &(key, i)) in sorted_entries.iter().enumerate() {
        bvh_order[rank] = KeyValue { key: (key >> 24) as u32, value: i as u32 };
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

fn place_on_curve(bounds: &Aabb, grid: &Grid) -> u64 {
    let middle = (grid.quantise(bounds.min) + grid.quantise(bounds.max)) >> 2_u32;
    let mut p = middle.to_array().map(|x| (x as u32).wrapping_add(CURVE_MIDDLE) & 0xffff);
    for bit in (1..16).rev().map(|shift| 1 << shift) {
        for k in 0..3 {
            let is_set = p[k] & bit != 0;
            let swapped = if is_set { 0 } else { (p[0] ^ p[k]) & (bit - 1) };
            p[0] ^= if is_set { bit - 1 } else { swapped };
            p[k] ^= swapped;
        }
    }
    p[1] ^= p[0];
    p[2] ^= p[1];
    let parity = [1, 2, 4, 8].iter().fold(p[2] >> 1, |parity, shift| parity ^ parity >> shift);
    let bits = (0..16).rev().flat_map(|shift| p.map(|x| (x ^ parity) >> shift & 1));
    bits.fold(0, |key, bit| key << 1 | u64::from(bit))
}
