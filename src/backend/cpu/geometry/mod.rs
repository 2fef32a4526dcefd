pub mod shape_cast;
pub mod storage;
pub mod gjk;
pub mod pieces;
pub mod raycast;
pub mod solid;
pub mod support;
pub mod bvh_traverse;
