pub mod ancestors;
pub mod inherit_velocity;
pub mod update_child_poses;
