//! The viewer's widgets: the panel beside the picture, and the overlays on top of it.

mod overlays;
mod sidebar;
mod statistics;
mod table;
mod timeline;
mod views;

pub use overlays::overlays;
pub use sidebar::{Panel, WIDTH};
