mod listeners;
pub mod exit_events;
pub mod write_events;
