//! The sort-and-sweep broadphase, which lists the pairs of colliders whose fat AABBs overlap.
//!
//! Every step runs `compute_aabbs` and `fatten_aabbs`. If a collider has left its fat AABB,
//! `bin_colliders`, `sort_entries` and `sweep_pairs` build a new pair list, `sort_pairs_by_body`
//! indexes it, and `commit_pairs` makes it current.

pub mod bin_colliders;
pub mod commit_pairs;
pub mod compute_aabbs;
pub mod fatten_aabbs;
pub mod find_pair;
pub mod grid;
pub mod hilbert_order;
pub mod sort_entries;
pub mod sort_pairs_by_body;
pub mod sweep_pairs;
