//! Geometry that the narrowphase, CCD and queries share: GJK, ray and shape casts, BVH traversal.

pub mod bvh_traverse;
pub mod convex_shape;
pub mod cylinder;
pub mod gjk;
pub mod pieces;
pub mod raycast;
pub mod refine;
pub mod shape_cast;
pub mod storage;
pub mod support;
