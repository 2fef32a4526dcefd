//! Constants of continuous collision detection (CCD).

use crate::pipeline::wgsl::constants;

constants! {
    /// The fraction of its thickness by which a CCD body that has contacts may sink into a
    /// collider before it is stopped.
    CCD_PENETRATION_FRACTION: f32 = 0.25;
    /// A CCD pair is fast, and gets no speculative contacts, if it can close by more than this
    /// many metres in a step, and by more than the thinner body's thickness.
    CCD_MIN_TRAVEL: f32 = 0.08;
    /// How often times of impact are computed in a step. Stopping one body changes what others hit.
    CCD_ITERATIONS: u32 = 2;
}
