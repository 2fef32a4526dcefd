//! Constants of buoyancy and attractors.

use crate::pipeline::wgsl::constants;

constants! {
    /// The part of the resistance that grows only as the speed does. It stands for the waves that a body makes.
    WAVE_MAKING_SPEED: f32 = 0.75;
    /// The lever of the water on a round surface that spins, as a share of its radius.
    ROUND_GRIP: f32 = 0.5;
    /// A floating body whose spin is growing stays awake from this share of the sleep threshold.
    CAPSIZING_SPIN: f32 = 0.02;
    /// How fast a body rights itself on an attractor, in 1/s.
    ORIENT_RATE: f32 = 20.0;
    /// sin(0.1° / 2): any further from upright, and it stays awake.
    UPRIGHT: f32 = 8.7e-4;
    /// Within this distance of its centre an attractor's pull falls to zero.
    ATTRACTOR_CORE: f32 = 0.1;
}
