//! What the host keeps: the descriptions of bodies and joints, their slots, and shared geometry.
//!
//! Every change to a description queues the matching records in `upload`.

mod body_changes;
pub mod body_set;
pub mod feature_counts;
pub mod geometry_pool;
mod identity;
mod joint_changes;
pub mod joint_set;
pub mod motion_set;
pub mod per_body_list;
mod piece_set;
pub mod world_set;
