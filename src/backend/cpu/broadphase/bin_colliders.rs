use super::grid::{Grid, place_in};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::records::{DispatchParams, KeyValue, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { fat_aabbs, unsorted_entries, status, .. } = memory;
    let grid = Grid(params);
    unsorted_entries.clear();
    for (value, aabbs) in (0..).zip(&*fat_aabbs).filter(|(_, aabbs)| aabbs.body != NONE) {
        let level = grid.level_of(aabbs);
        let block = grid.block_on(level, aabbs);
        block.strips().for_each(|strip| {
            let key = grid.strip_key(level, strip) | place_in(strip, block.low.x);
            unsorted_entries.push(KeyValue { key, value });
        });
    }
    status[0].entry_count = unsorted_entries.len() as u32;
}
