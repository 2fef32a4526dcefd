//! The limits beyond which a result is reported as poor.

use crate::pipeline::wgsl::constants;

constants! {
    /// An overlap or a gap that lasts this many seconds is no passing impact.
    LASTING_TIME: f32 = 0.3;
    /// The gap that a joint may keep, as a fraction of its shorter body's length.
    MAX_JOINT_GAP_FRACTION: f32 = 0.05;
    /// Only a body faster than this, in m/s, is suspected of having energy from nowhere.
    SUSPECT_SPEED: f32 = 10.0;
    /// It is reported if it has this many times the energy that anything could have given it.
    ENERGY_GAIN: f32 = 4.0;
    /// To bound the work of a joint's spring or motor, it is taken to move at this speed.
    MAX_DRIVE_SPEED: f32 = 100.0;
}
