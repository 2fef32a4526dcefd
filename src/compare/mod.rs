//! Checks the GPU against the CPU reference, as `flotsam compare` does.
//!
//! A pile of bodies is chaotic, so two independent runs soon differ even if both are right. Here
//! both backends get the same input for every pass of every step, and for the step as a whole, so
//! that rounding errors never accumulate.
//!
//! ```no_run
//! use flotsam::{Backend, Scene, SceneOptions, compare};
//!
//! let scene = Scene::open("pile", &SceneOptions::default().bodies(500))?;
//! let report = compare::run(&scene, Backend::Gpu, 100, || ())?;
//! assert!(report.passed(), "{:?}", report.difference);
//! # Ok::<(), flotsam::Error>(())
//! ```

mod checker;
mod focus;
mod free_runs;
mod mismatch;
mod perturbation;
pub(crate) mod report;
pub(crate) mod runs;
mod ties;
mod tolerance;

pub use report::{Difference, Drift, FreeRuns, PassResult, Report, Statistics};
pub use runs::run;
