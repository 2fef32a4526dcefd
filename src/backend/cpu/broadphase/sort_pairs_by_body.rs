use crate::pipeline::buffers::{Column, Memory};
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::records::{DispatchParams, KeyValue, Params};

/// A counting sort by body.
pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { new_pairs, bodies, body_pairs, body_pair_offsets, .. } = memory;
    let key_of = |body: u32| {
        if bodies[body as usize].flags.contains(BodyFlags::DYNAMIC) {
            body
        } else {
            params.body_count
        }
    };
    let keys: Vec<u32> =
        new_pairs.iter().flat_map(|pair| [pair.body_a, pair.body_b].map(key_of)).collect();

    body_pair_offsets.fill(0);
    for &key in &keys {
        body_pair_offsets[key as usize] += 1;
    }
    let mut end = 0;
    for start in body_pair_offsets.iter_mut() {
        end += *start;
        *start = end;
    }
    body_pairs.set_count(keys.len());
    for (side, &key) in keys.iter().enumerate().rev() {
        body_pair_offsets[key as usize] -= 1;
        body_pairs[body_pair_offsets[key as usize] as usize] = KeyValue { key, value: side as u32 };
    }
}
