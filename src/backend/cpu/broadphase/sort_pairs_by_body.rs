//! Lists the pairs of each dynamic body, as (body, 2 × pair + side) sorted by body.
//!
//! The CPU twin of `shaders/broadphase/sort_pairs_by_body.wgsl`. A stable counting sort takes the
//! place of the radix sort, and the CPU needs no list of hubs.

use crate::backend::cpu::common::counting_sort;
use crate::pipeline::buffers::{Column, Memory};
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::records::{DispatchParams, KeyValue, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { new_pairs, bodies, body_pairs, body_pair_offsets, .. } = memory;
    // A body that is not dynamic needs no list, so it sorts after all the others.
    let sort_key = |body: u32| {
        if bodies[body as usize].flags.contains(BodyFlags::DYNAMIC) {
            body
        } else {
            params.body_count
        }
    };
    let keys: Vec<u32> =
        new_pairs.iter().flat_map(|pair| [pair.body_a, pair.body_b].map(sort_key)).collect();
    let sides = keys.iter().enumerate().map(|(side, &key)| KeyValue { key, value: side as u32 });
    body_pairs.set_count(keys.len());
    counting_sort(sides, |side| side.key, body_pair_offsets, body_pairs);
}
