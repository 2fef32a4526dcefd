//! Constants of attractors.

use crate::pipeline::wgsl::constants;

constants! {
    /// The rate, in 1/s, at which the tilt of a body that aligns to an attractor decays.
    ALIGN_RATE: f32 = 20.0;
    /// sin(0.1° / 2). An aligning body that is tilted by more than 0.1° stays awake.
    ALIGN_TOLERANCE: f32 = 8.7e-4;
    /// Within this distance of an attractor's centre, in metres, its pull falls linearly to zero.
    ATTRACTOR_CORE_RADIUS: f32 = 0.1;
    /// An attractor's AABB is padded by this fraction of its coordinates, for their rounding.
    ATTRACTOR_AABB_SLACK: f32 = 1e-6;
}
