//! The description of a joint, and its translation for the solver.

mod axis;
mod description;
mod line;
mod six_axis;
mod solver_form;
mod validate;

pub use axis::{Drive, JointAxis, JointLimits, Motor, Spring};
pub use description::{Joint, JointKind};
pub(crate) use six_axis::SolverAxes;
