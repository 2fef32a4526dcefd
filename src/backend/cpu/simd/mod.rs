//! Runs a kernel on several items at once, one in each SIMD lane, as a GPU does.
//!
//! A *wide* type, such as `Vec3W`, holds one value for each lane. A kernel loads a `Batch` of
//! records into wide values, computes as the shader does, and writes each lane back. A branch
//! becomes a `select`, and may be skipped only if no lane takes it. Lanes never mix, and every
//! operation is exactly rounded, so an item's result depends neither on its batch nor on the
//! instruction set.
//!
//! Functions on wide values are `#[inline(always)]`, as a call would pass them through memory.

mod batch;
mod float;
mod lanes;
pub mod motion;
mod rotation;
mod vectors;

pub use batch::{Batch, par_for_each_batch};
pub use float::{FloatW, LANES, MaskW};
pub use lanes::Lanes;
pub use rotation::{Mat3W, QuatW};
pub use vectors::{Vec2W, Vec3W, Vec4W, vec2w, vec3w, vec4w};
