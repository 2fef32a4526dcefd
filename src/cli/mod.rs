//! The `flotsam` command-line tool. It is not part of the library's interface.
//!
//! Each command has a module of its name, with an `execute` function. That returns the result both as
//! text and as JSON, and `--json` picks which is printed.

mod adapters;
mod bench;
mod check;
mod commands;
mod compare;
mod drift;
mod failure;
mod files;
mod interrupt;
mod memory;
mod options;
mod output;
mod pictures;
mod profile;
mod provenance;
mod queries;
mod run;
mod scenes;
mod summary;
mod trace;
#[cfg(feature = "viewer")]
mod view;
mod view_options;

pub use commands::main;
