//! A scene's `[[body]]` tables: their keys, their repeated copies and their names.

mod body_names;
mod character;
mod colliders;
mod copies;
mod group;
mod layout;
mod motion;
mod patch;
mod ring;
mod sizing;
mod vehicle;

pub use body_names::BodyNames;
pub use colliders::collider;
pub use group::BodyGroup;
pub use layout::Layout;
pub use patch::BodyPatch;
pub use sizing::resize;
pub use vehicle::controls;
