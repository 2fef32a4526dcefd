//! Ray casts: finds the closest hit of each ray.
//!
//! The CPU twin of `shaders/query/cast_rays.wgsl`.

use super::write_hits::write_hits;
use crate::pipeline::buffers::Memory;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    write_hits(memory, |search, query| search.closest_ray_hit(query));
}
