//! `flotsam diff`: compares two traces, from two settings, builds or machines.

mod command;
mod traces;

pub use command::{Arguments, execute};
