//! What the host keeps: descriptions, slots and counts.

pub mod body_set;
pub mod feature_counts;
pub mod geometry_pool;
pub mod joint_set;
pub mod per_body_list;
pub mod slots;
