//! Builds the implicit BVH that queries traverse.
//!
//! The CPU twin of `shaders/query/build_bvh.wgsl`.

use crate::backend::cpu::broadphase::hilbert_order;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::records::{Aabb, Collider, DispatchParams, Params, WorldParams, Worlds};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let Memory { query_aabbs, colliders, bvh_order, bvh, .. } = memory;
    hilbert_order::sort(bvh_order, worlds, |collider| {
        // A free slot stays in the world of the body that it was on.
        let Collider { body, next, .. } = colliders[collider];
        Aabb { body: if body == NONE { next } else { body }, ..query_aabbs[collider] }
    });
    let trees = worlds.params.iter().map(WorldParams::leaves);
    hilbert_order::fit(bvh, bvh_order, trees, |collider| query_aabbs[collider]);
}
