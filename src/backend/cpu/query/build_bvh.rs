//! Builds the implicit BVH that queries traverse.
//!
//! The CPU twin of `shaders/query/build_bvh.wgsl`.

use crate::backend::cpu::broadphase::hilbert_order;
use crate::pipeline::buffers::Memory;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { query_aabbs, bvh_order, bvh, .. } = memory;
    hilbert_order::sort(bvh_order, params, |collider| query_aabbs[collider]);
    hilbert_order::fit(bvh, bvh_order, |collider| query_aabbs[collider]);
}
