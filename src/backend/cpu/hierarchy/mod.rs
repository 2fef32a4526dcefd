//! Parents and children: a child inherits its parent's velocity, and one that is not dynamic is
//! held at its local pose.

pub mod ancestors;
pub mod inherit_velocity;
pub mod update_child_poses;
