//! Helpers that many twins share.

pub mod activity;
mod colliders;
mod parallel;

pub use colliders::colliders_of;
pub use parallel::{MIN_TASK_LEN, par_for_each};
