pub mod sleep_islands;
mod moving_attractors;
pub mod mark_wake_islands;
pub mod wake_islands;
