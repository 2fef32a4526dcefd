//! Applies the user's edits, and resets worlds.

pub mod apply_edits;
pub mod expand_array;
pub mod mark_start;
pub mod reset_worlds;
