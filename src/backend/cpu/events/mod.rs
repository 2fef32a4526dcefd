//! The events of a step: collisions, triggers, sleep, water, broken joints and lost bodies.

pub mod exit_events;
mod listeners;
pub mod write_events;
