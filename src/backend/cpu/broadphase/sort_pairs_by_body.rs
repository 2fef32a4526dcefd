use crate::backend::cpu::has;
use crate::pipeline::buffers::{Column, Memory};
use crate::pipeline::constants::DYNAMIC;
use crate::pipeline::records::{Entry, Params};

/// A counting sort by body.
pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { new_pairs, bodies, sides, side_starts, .. } = memory;
    let key_of = |body: u32| {
        if has(bodies[body as usize].flags, DYNAMIC) { body } else { params.body_count }
    };
    let keys: Vec<u32> =
        new_pairs.iter().flat_map(|pair| [pair.body_a, pair.body_b].map(key_of)).collect();

    side_starts.fill(0);
    for &key in &keys {
        side_starts[key as usize] += 1;
    }
    let mut end = 0;
    for start in side_starts.iter_mut() {
        end += *start;
        *start = end;
    }
    sides.set_count(keys.len());
    for (side, &key) in keys.iter().enumerate().rev() {
        side_starts[key as usize] -= 1;
        sides[side_starts[key as usize] as usize] = Entry { key, value: side as u32 };
    }
}
