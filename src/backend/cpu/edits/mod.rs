//! Applies the user's edits.

pub mod apply_edits;
