//! The `flotsam` command-line tool. It is not part of the library's interface.
//!
//! Each command has a module of its name, with an `execute` function. That returns the result both as
//! text and as JSON, and `--json` picks which is printed.

mod adapters;
mod bench;
mod check;
mod commands;
mod compare;
mod csv_file;
mod diff;
mod drift;
pub mod embed;
mod failure;
mod files;
mod interrupt;
mod memory;
mod meter;
mod metrics;
mod options;
mod output;
mod profile;
mod provenance;
mod queries;
mod run;
mod scenes;
mod study;
mod summary;
#[cfg(feature = "viewer")]
mod view;
mod view_options;

pub use commands::{main, main_with};
