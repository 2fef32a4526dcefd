//! Helpers that many twins share.

pub mod activity;
mod colliders;
mod parallel;
mod parts;
mod sort;
pub mod symmetric_matrices;
pub mod tasks;
mod union_find;

pub use colliders::colliders_of;
pub use parallel::{MIN_TASK_LEN, par_for_each};
pub use parts::is_touching;
pub use sort::counting_sort;
pub use union_find::UnionFind;
