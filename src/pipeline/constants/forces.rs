//! Constants of buoyancy and attractors.

use crate::pipeline::wgsl::constants;

constants! {
    /// The speed c, in m/s, in the water's resistance ρ A (c + u / 2) u. This linear term stands
    /// for the energy that a body loses by making waves.
    WAVE_MAKING_SPEED: f32 = 0.75;
    /// The lever arm with which water resists the rotation of a round surface, as a fraction of its
    /// radius.
    ROUND_LEVER_FRACTION: f32 = 0.5;
    /// A floating body whose angular speed is growing may be capsizing. It stays awake once that
    /// speed is above this fraction of the sleep threshold.
    CAPSIZING_SPEED_FRACTION: f32 = 0.02;
    /// The rate, in 1/s, at which the tilt of a body that aligns to an attractor decays.
    ALIGN_RATE: f32 = 20.0;
    /// sin(0.1° / 2). An aligning body that is tilted by more than 0.1° stays awake.
    ALIGN_TOLERANCE: f32 = 8.7e-4;
    /// Within this distance of an attractor's centre, in metres, its pull falls linearly to zero.
    ATTRACTOR_CORE_RADIUS: f32 = 0.1;
    /// An attractor's AABB is padded by this fraction of its coordinates, for their rounding.
    ATTRACTOR_AABB_SLACK: f32 = 1e-6;
}
