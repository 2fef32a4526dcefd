//! The methods of `World` and `BodyMut` that users call, by subject.

mod arrays;
mod batches;
mod bodies;
pub mod body_mut;
pub mod character;
mod colliders;
pub mod contacts;
mod events;
mod forces;
mod hierarchy;
pub mod joints;
pub mod metrics;
mod motion;
mod properties;
pub mod queries;
mod snapshots;
pub mod states;
mod step;
pub mod summary;
pub mod vehicle;
mod warnings;
pub mod water;
