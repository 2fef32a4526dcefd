pub mod exit_events;
mod listeners;
pub mod write_events;
