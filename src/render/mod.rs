//! A deferred renderer that draws a world straight from the simulation's buffers, for the viewer's
//! window or for an image file.
//!
//! [`Renderer`] is the entry point. A frame has three render passes: the shadow map, the G-buffer,
//! and a last one that lights the G-buffer and blends glass and debug lines over it. The shaders
//! are in `shaders/render/`.

mod bindings;
mod camera;
mod draws;
mod framing;
mod instances;
mod options;
mod palette;
mod pipelines;
mod readback;
mod records;
mod renderer;
mod targets;

pub use camera::Camera;
pub use framing::{Follower, fit_camera};
pub use instances::TypicalBody;
pub use options::{
    ASLEEP_COLOR, AWAKE_COLOR, Coloring, FrameSettings, Layer, RAMP, RenderOptions, view_name,
};
pub use palette::body_color;
#[cfg(feature = "internals")]
pub use pipelines::shaders;
pub use readback::{Image, Picked};
pub use records::WorldStats;
pub use renderer::{NO_ADAPTER, Renderer};
pub use targets::MAX_PICTURE_SIZE;
