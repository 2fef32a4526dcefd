//! Constants of joints, wheels and characters.

use crate::pipeline::wgsl::constants;

constants! {
    /// How fast a joint closes a gap, in 1/s, and at the most in m/s or rad/s.
    JOINT_RATE: f32 = 30.0;
    MAX_JOINT_SPEED: f32 = 30.0;
    /// A slower joint does not bounce off its limit.
    MIN_LIMIT_BOUNCE: f32 = 0.2;
    /// The damping, times its response, of a row that does not give.
    RIGID: f32 = 1e5;
    /// The least determinant of a scaled 3 × 3 K that is inverted in one go.
    MIN_PIVOT_VOLUME: f32 = 0.002;
    /// A tyre's slip is a share of its speed, or of this if that is less.
    MIN_SLIP_SPEED: f32 = 2.0;
    /// The most casts that a character makes in a step.
    MAX_SLIDE_ITERATIONS: u32 = 48;
    /// The share of its radius that it slides before it feels for the surface again.
    LEG_SHARE: f32 = 0.125;
    /// Those that it has left for sliding along what its platform takes it into.
    GLIDING_LEGS: u32 = 3;
    /// How far past a step's edge it looks for the top.
    STEP_PROBE: f32 = 0.01;
}
