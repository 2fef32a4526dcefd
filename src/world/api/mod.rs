//! The methods of `World` and `BodyMut` that users call, by subject.

pub mod body_mut;
pub mod character;
pub mod events;
pub mod forces;
pub mod hierarchy;
pub mod joints;
pub mod queries;
pub mod states;
pub mod summary;
pub mod water;
