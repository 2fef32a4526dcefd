//! A rejected value, with the path of its key.

use crate::error::Invalid;

/// An error about one key. As it propagates, each enclosing table prefixes its name to the path.
pub struct KeyError {
    /// A path such as `set.collider[0].size`.
    pub path: String,
    pub problem: String,
}

impl KeyError {
    /// An error that was found in the table at `table`.
    pub fn inside(table: &str, error: impl Into<Self>) -> Self {
        let Self { path, problem } = error.into();
        Self { path: format!("{table}.{path}"), problem }
    }
}

impl From<Invalid> for KeyError {
    fn from(invalid: Invalid) -> Self {
        Self { path: invalid.key_path(""), problem: invalid.problem }
    }
}
