//! The errors that Flotsam returns, and the parts that a program can read from them.

mod invalid;
mod kinds;
mod parts;

pub use invalid::Invalid;
pub(crate) use kinds::UNNAMED_SNAPSHOT;
pub use kinds::{Error, Result};
