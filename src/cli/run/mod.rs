//! `flotsam run`: simulates a scene without a window, writes the files that were asked for, and
//! prints a summary.

mod arguments;
mod command;
mod exports;
mod metric_log;
mod outputs;
mod pictures;
mod recording;
mod rows;
mod video;
mod world_table;

pub use arguments::Arguments;
pub use command::execute;
pub use pictures::{DEFAULT_SIZE, fit_frame, renderer_for};
pub use rows::event_name;
