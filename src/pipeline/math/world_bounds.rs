//! Detects lost bodies: those that have left the world's bounds, or whose numbers have overflowed.
//!
//! The counterpart of `shaders/common/world_bounds.wgsl`.

use glam::{Vec3, Vec3A};

use crate::pipeline::constants::RUNAWAY_SPEED;
use crate::pipeline::records::{BodyDelta, Params};

/// Whether every component is finite and smaller in magnitude than `RUNAWAY_SPEED`.
#[inline]
pub fn is_bounded(v: impl Into<Vec3A>) -> bool {
    v.into().abs().cmplt(Vec3A::splat(RUNAWAY_SPEED)).all()
}

/// Whether this step's motion loses the body. A body outside the bounds is not lost while it stays
/// put.
pub fn is_lost(delta: &BodyDelta, params: &Params) -> bool {
    let end_center = delta.start_center + delta.translation;
    let is_outside =
        (end_center.cmplt(params.lower_bounds) | end_center.cmpgt(params.upper_bounds)).any();
    let has_overflowed =
        delta.overflowed != 0 || !is_bounded(end_center) || !is_bounded(delta.rotation.xyz());
    has_overflowed || is_outside && delta.translation != Vec3::ZERO
}
