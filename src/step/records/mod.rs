//! The `#[repr(C)]` records in the buffers. A `Vec3` is followed by a scalar, as WGSL aligns it
//! to 16 bytes.

mod bodies;
mod contacts;
mod control;

pub use bodies::*;
pub use contacts::*;
pub use control::*;

use super::layout::Layout;

pub fn layouts() -> impl Iterator<Item = &'static Layout> {
    [bodies::LAYOUTS, contacts::LAYOUTS, control::LAYOUTS].into_iter().flatten()
}
