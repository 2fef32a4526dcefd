//! The debug window of `flotsam view`, built on winit and egui. `docs/viewer.md` is its manual.
//!
//! `app` runs the event loop, `state` holds everything that does not depend on a window, and
//! `panel` lays out the widgets. Keys and buttons both act through a `Command`.

mod app;
mod clock;
mod input;
mod keys;
mod mouse_drag;
mod options;
mod panel;
mod player;
mod pointer;
mod screen;
mod session;
mod state;
mod stats;
mod throw;
mod watch;

pub use app::run;
pub use options::Options;
pub use session::Engines;
pub use state::Viewer;
