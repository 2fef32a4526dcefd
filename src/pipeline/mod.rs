//! What both backends share: the records in the buffers, the list of passes, and the jobs that
//! a world hands to either.

pub mod buffers;
pub mod constants;
pub mod engine;
pub mod layout;
pub mod passes;
pub mod records;
