//! How a scene is timed. `flotsam bench` and the benchmark against other engines share it, so that
//! their figures mean the same.

mod samples;
mod workload;

pub use samples::{SAMPLE_COUNT, SAMPLE_STEPS, Samples};
pub use workload::{Workload, max_sink_and_drift, stress_scenes};
