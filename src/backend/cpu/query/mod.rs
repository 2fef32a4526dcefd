//! Ray casts, shape casts and overlaps, and the BVH that they traverse.

pub mod build_bvh;
pub mod cast_rays;
pub mod cast_shapes;
pub mod find_overlaps;
pub mod query_aabbs;
pub mod search;
pub mod write_hits;
