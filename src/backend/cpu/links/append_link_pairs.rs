//! Appends the links to the new pair list. The twin of `shaders/links/append_link_pairs.wgsl`.

use crate::pipeline::buffers::Memory;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    memory.new_pairs.extend(&memory.links);
    memory.status[0].new_pair_count = memory.new_pairs.len() as u32;
}
