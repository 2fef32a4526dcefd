//! Links: joints, wheels and character hits, which the solver treats as pairs of bodies.

pub mod append_link_pairs;
pub mod apply_link_edits;
pub mod character;
pub mod finalize_links;
pub mod joints;
pub mod list_links;
mod parallel;
pub mod prepare_links;
pub mod soft_constraint;
pub mod vehicle;
