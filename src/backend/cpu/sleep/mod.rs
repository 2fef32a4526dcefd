pub mod mark_wake_islands;
mod moving_attractors;
pub mod sleep_islands;
pub mod wake_islands;
