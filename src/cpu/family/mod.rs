pub mod carry;
pub mod follow;
pub mod lineage;
