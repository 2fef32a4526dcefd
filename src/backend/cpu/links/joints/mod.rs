//! The six-axis joint that underlies every kind of joint.

pub mod axes;
mod effective_mass;
pub mod filter_jointed_pairs;
pub mod geometric_stiffness;
mod jacobian;
pub mod prepare_joints;
mod rows;
pub mod solve_joints;
