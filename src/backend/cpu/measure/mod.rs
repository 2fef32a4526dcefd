//! The twins of the passes that measure a world between steps.

pub mod list_contacts;
pub mod read_array;
pub mod reduce_metrics;
