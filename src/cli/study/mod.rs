//! `flotsam study`: runs a scene with every combination of some values, into one table.

mod command;
pub mod runner;
mod table;
mod variation;

pub use command::{Arguments, execute};
