//! Turns a scene file's tables into checked bodies, joints, actions and queries.
//!
//! `builder` drives the work. The other files each convert one kind of table, and fail with an
//! error that names the key within that table. The builder adds the table's path and its line.

mod action_checks;
mod actions;
mod assets;
mod bodies;
mod builder;
mod camera;
pub mod edits;
mod geometry;
mod includes;
mod joints;
mod key_error;
mod queries;
mod scene_data;
mod warnings;
mod water;
mod weather;

pub use actions::Action;
pub use assets::Assets;
pub use bodies::{BodyGroup, controls};
pub use builder::build_scene;
pub use joints::{change_joint, check_joint, joint};
pub use key_error::KeyError;
pub use queries::QueryResult;
pub use scene_data::SceneData;
