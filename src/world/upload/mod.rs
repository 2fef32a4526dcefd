//! Turns descriptions and edits into the records that a backend takes.

pub mod edits;
pub mod encode;
pub mod geometry_words;
pub mod link_buffers;
