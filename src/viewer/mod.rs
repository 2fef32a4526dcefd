//! The debug window of `flotsam view`, built on winit and egui. `docs/viewer.md` is its manual.
//!
//! `app` runs the event loop, `state` holds everything that does not depend on a window, and
//! `panel` lays out the widgets. Keys and buttons both act through a `Command`. Whatever changes the
//! world is an `Intervention`, which the `timeline` can replay.

mod app;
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
mod watch;

pub use app::run;
pub use options::Options;
pub use session::Engines;
pub use state::Viewer;
