//! The debug window of `flotsam view`, built on winit and egui. `docs/viewer.md` is its manual.
//!
//! `window` runs a desktop's event loop and `canvas` a web page's, and both call `app` for each frame.
//! `state` holds everything that does not depend on a window, and
//! `panel` lays out the widgets. Keys and buttons both act through a `Command`. Whatever changes the
//! world is an `Intervention`, which the `timeline` can replay.

mod app;
#[cfg(target_family = "wasm")]
mod canvas;
mod clock;
mod input;
mod intervention;
mod keys;
mod mouse_drag;
mod options;
mod panel;
mod player;
mod pointer;
mod screen;
mod selection;
mod session;
mod state;
mod stats;
mod stepping;
mod throw;
mod timeline;
mod touch;
mod watch;
mod window;

#[cfg(target_family = "wasm")]
pub use canvas::Canvas;
pub use options::Options;
pub use session::Engines;
pub use state::Viewer;
pub use window::run;
