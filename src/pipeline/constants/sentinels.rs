//! Values that stand for "none", "infinite" and "overflowed".

use crate::pipeline::wgsl::constants;

constants! {
    /// An index that refers to nothing.
    NONE: u32 = u32::MAX;
    /// `Status::halted` of a step that needs more of the solver than was dispatched. It is resumed
    /// where it stopped, and not redone.
    PAUSED: u32 = 2;
    /// Stands in for infinity, which WGSL does not require a GPU to represent.
    FAR: f32 = 1e18;
    /// A speed, in m/s or rad/s, that only a numerical overflow produces. A body that reaches it is
    /// lost.
    RUNAWAY_SPEED: f32 = 1e9;
}
