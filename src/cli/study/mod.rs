//! `flotsam study`: runs a scene with every combination of some values, into one table.

mod command;
pub mod runner;
mod table;
mod variation;

pub use command::{Arguments, CHECKED_COMBINATIONS, execute};
pub use table::SUMMARY_COLUMNS;
pub use variation::MAX_RUNS;
