//! Shape casts: finds the first collider that each moving convex shape hits.
//!
//! The CPU twin of `shaders/query/cast_shapes.wgsl`.

use super::write_hits::write_hits;
use crate::backend::cpu::geometry::shape_cast::CastOptions;
use crate::pipeline::buffers::Memory;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    write_hits(memory, |search, query| search.closest_shape_hit(query, CastOptions::default()));
}
