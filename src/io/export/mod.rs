//! Writes a run as NumPy arrays, as a glTF animation, or as a USD point instancer.
//!
//! Each of those formats needs the number of samples before the first, or has them in another order
//! than a run makes them. So the samples wait in temporary files, and memory does not grow with them.

mod glb;
mod npz;
mod samples;
mod stage;
mod tessellate;
mod usd;

pub use glb::Glb;
pub use npz::Npz;
pub use samples::{Sample, SampleWriter};
pub use stage::Stage;
pub use usd::Usd;
