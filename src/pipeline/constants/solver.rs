//! Constants of the contact solver.

use crate::pipeline::wgsl::constants;

constants! {
    /// The fixed-point value of a mass splitting share of 1. Shares are integers so that their sum
    /// does not depend on the order of addition.
    FULL_SHARE: u32 = 1 << 14;
    /// A body with more constraints than this is a hub: a whole workgroup sums its impulses.
    HUB_DEGREE: u32 = 64;
    /// The Baumgarte rate, in 1/s: an overlap is pushed out at this rate times its depth.
    PUSH_OUT_RATE: f32 = 8.0;
    /// The limit on that push-out speed, in m/s.
    MAX_PUSH_OUT_SPEED: f32 = 3.0;
    /// The limit falls as low as this, in m/s, between two bodies that both already move along
    /// their contact normal.
    REDUCED_PUSH_OUT_SPEED: f32 = 0.5;
    /// Friction is static below this slip speed, in m/s.
    STICK_SPEED: f32 = 0.01;
    /// Friction is dynamic above this slip speed, in m/s, and a blend between the two speeds.
    SLIDE_SPEED: f32 = 0.03;
    /// A body is at rest only if its velocity changes by less than the sleep threshold in this many
    /// seconds.
    SLEEP_ACCELERATION_TIME: f32 = 4.0;
    /// Below this fraction of the sleep threshold, a change of velocity counts as jitter.
    SLEEP_JITTER_FRACTION: f32 = 0.1;
    /// Two principal moments count as equal if the smaller is above this fraction of the larger.
    SYMMETRIC_MOMENTS: f32 = 0.995;
    /// N iterations of restitution have the momentum 1 − this / N.
    RESTITUTION_DAMPING: f32 = 12.0;
    /// How often each restitution iteration updates a manifold's four points against each other.
    RESTITUTION_INNER_ITERATIONS: u32 = 4;
}
