pub mod bvh_traverse;
pub mod gjk;
pub mod pieces;
pub mod raycast;
pub mod shape_cast;
pub mod solid;
pub mod storage;
pub mod support;
