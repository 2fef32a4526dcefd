//! Puts islands of resting bodies to sleep, and wakes them.

pub mod active_items;
mod disturbed_worlds;
pub mod mark_wake_islands;
pub mod sleep_islands;
pub mod wake_islands;
