use rayon::prelude::*;

use crate::backend::cpu::GRAIN;
use crate::backend::cpu::broadphase::grid::Grid;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::{CURVE_MIDDLE, NONE};
use crate::pipeline::records::{Bounds, Entry, Params};

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { boxes, order, tree, .. } = memory;
    let keyed = boxes.par_iter().with_min_len(GRAIN).map(|own| place_on_curve(own, &Grid(params)));
    let mut sorted: Vec<(u64, usize)> = keyed.enumerate().map(|(i, key)| (key, i)).collect();
    sorted.par_sort_unstable();

    let n = boxes.len();
    for (rank, &(key, i)) in sorted.iter().enumerate() {
        order[rank] = Entry { key: (key >> 24) as u32, value: i as u32 };
        tree[n + (rank + (2 << n.ilog2())) % n] = Bounds { body: i as u32, ..boxes[i] };
    }
    for node in (1..n).rev() {
        let [left, right] = [tree[2 * node], tree[2 * node + 1]];
        tree[node] = Bounds {
            min: left.min.min(right.min),
            body: NONE,
            max: left.max.max(right.max),
            flags: 0,
        };
    }
}

fn place_on_curve(bounds: &Bounds, grid: &Grid) -> u64 {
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
