use super::grid::{Grid, place_in};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::records::{Entry, Params};

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { padded, unsorted, status, .. } = memory;
    let grid = Grid(params);
    unsorted.clear();
    for (value, bounds) in (0..).zip(&*padded).filter(|(_, bounds)| bounds.body != NONE) {
        let level = grid.level_of(bounds);
        let block = grid.block_on(level, bounds);
        block.strips().for_each(|strip| {
            let key = grid.strip_key(level, strip) | place_in(strip, block.low.x);
            unsorted.push(Entry { key, value });
        });
    }
    status[0].entry_count = unsorted.len() as u32;
}
