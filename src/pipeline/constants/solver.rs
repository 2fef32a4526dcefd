//! Constants of the contact solver.

use crate::pipeline::wgsl::constants;

constants! {
    /// A contact's share of a body's mass is kept in fixed point, so sums have no order.
    FULL_SHARE: u32 = 1 << 14;
    /// A body with more contacts than this is gathered by a whole workgroup.
    HUB_DEGREE: u32 = 64;
    /// In 1/s.
    PUSH_OUT_RATE: f32 = 8.0;
    MAX_PUSH_OUT_SPEED: f32 = 3.0;
    /// Between two bodies that both move along their normal already.
    GENTLE_PUSH_OUT_SPEED: f32 = 0.5;
    /// Friction passes from static to dynamic between these speeds of slip.
    STICK_SPEED: f32 = 0.01;
    SLIDE_SPEED: f32 = 0.03;
    RESTITUTION_INNER_ITERATIONS: u32 = 4;
}
