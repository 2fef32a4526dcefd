//! The six-axis joint that underlies every kind of joint.

pub mod apply_line_weights;
pub mod axes;
mod catenary;
mod effective_mass;
pub mod filter_jointed_pairs;
pub mod geometric_stiffness;
mod jacobian;
pub mod prepare_joints;
mod rows;
pub mod solve_catenaries;
pub mod solve_joints;
