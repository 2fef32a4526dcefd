//! A scene's `[[joint]]` tables, and the changes that actions make to joints.

mod description;
mod group;
mod parts;
mod six_axis;

pub use description::{change_joint, check_joint, joint};
pub use group::JointGroup;
