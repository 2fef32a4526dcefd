//! How a scene is timed. `flotsam bench` and the benchmark against other engines share it, so that
//! their figures mean the same.

mod preparation;
mod samples;

pub use preparation::{Preparation, stress_scenes};
pub use samples::{SAMPLE_COUNT, SAMPLE_STEPS, Samples};
