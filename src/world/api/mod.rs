//! The methods of `World` and `BodyMut` that users call, by subject.

mod bodies;
pub mod body_mut;
pub mod character;
mod colliders;
mod events;
mod forces;
mod hierarchy;
pub mod joints;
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
