//! Constants of continuous collision detection.

use crate::pipeline::wgsl::constants;

constants! {
    /// The share of its thickness that a continuous body may sink into what it already touches.
    CCD_PENETRATION_FRACTION: f32 = 0.25;
    /// A pair that closes by less than this in a step, or than its thickness, is not fast.
    CCD_MIN_TRAVEL: f32 = 0.08;
    /// A stop changes what others meet, so impacts are looked for this many times.
    CCD_ITERATIONS: u32 = 2;
}
