//! The `#[repr(C)]` records in the buffers. A `Vec3` is followed by a scalar, as WGSL aligns it
//! to 16 bytes.

mod bodies;
mod contacts;
mod control;
mod links;
mod queries;

pub use bodies::*;
pub use contacts::*;
pub use control::*;
pub use links::*;
pub use queries::*;

use super::layout::Layout;

pub fn layouts() -> impl Iterator<Item = &'static Layout> {
    [bodies::LAYOUTS, contacts::LAYOUTS, control::LAYOUTS, links::LAYOUTS, queries::LAYOUTS]
        .into_iter()
        .flatten()
}
