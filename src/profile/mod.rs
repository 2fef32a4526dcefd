//! Measures where a step's time and memory go, as `flotsam profile` does.
//!
//! ```
//! use flotsam::{Backend, Scene, SceneOptions, profile};
//!
//! let scene = Scene::open("stacks", &SceneOptions::default().bodies(100))?;
//! // Let contacts form for 10 steps, and then measure 20.
//! let report = profile::run(&scene, Backend::Cpu, 10..30, || ())?;
//! for pass in &report.passes {
//!     println!("{:?} in {}", pass.time_per_step, pass.name);
//! }
//! # Ok::<(), flotsam::Error>(())
//! ```

pub(crate) mod copy_bandwidth;
pub(crate) mod pass_times;
mod report;
pub(crate) mod runs;
pub(crate) mod touched_fields;
pub(crate) mod traffic;

pub use report::{BufferSize, PassCall, PassTime, Report, Spread};
pub use runs::run;

pub use crate::backend::engine::Counters;
