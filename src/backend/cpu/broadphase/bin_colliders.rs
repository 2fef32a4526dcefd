//! Writes a (sort key, collider) entry for each strip of the grid that a fat AABB touches.
//!
//! The CPU twin of `shaders/broadphase/bin_colliders.wgsl`.

use super::grid::{Grid, QuantisedAabb, is_static, x_offset_in};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::records::{DispatchParams, KeyValue, Params, Worlds};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let Memory { fat_aabbs, unsorted_entries, status, .. } = memory;
    if status[0].rebuild == 0 {
        return;
    }
    let grid = Grid(params);
    unsorted_entries.clear();
    let live = (0..).zip(&*fat_aabbs).filter(|(_, aabb)| aabb.body != NONE);
    let moving = live.clone().filter(|(_, aabb)| !is_static(aabb));
    for (collider, aabb) in moving.chain(live.filter(|(_, aabb)| is_static(aabb))) {
        let finest = QuantisedAabb::of(aabb, worlds.of(aabb.body));
        let level = finest.level();
        let quantised = finest.on_level(level, worlds.index_of(aabb.body));
        quantised.for_each_strip(|strip| {
            let key = grid.strip_key(level, strip) | x_offset_in(strip, quantised.min.x);
            unsorted_entries.push(KeyValue { key, value: collider });
        });
    }
    status[0].entry_count = unsorted_entries.len() as u32;
}
