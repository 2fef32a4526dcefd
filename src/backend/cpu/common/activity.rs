//! Tests of whether a body is moving or active.
//!
//! The CPU twin of `shaders/common/activity.wgsl`.

use glam::Vec3;

use crate::pipeline::flags::{BodyFlags, StateFlags};
use crate::pipeline::records::State;

#[inline]
pub fn is_moving(state: &State) -> bool {
    state.velocity != Vec3::ZERO || state.angular_velocity != Vec3::ZERO
}

/// An active body wakes the sleeping bodies that it touches. It is an awake dynamic body, or any
/// body that moves or was edited.
#[inline]
pub fn is_active(body_flags: BodyFlags, state: &State) -> bool {
    let is_awake =
        body_flags.contains(BodyFlags::DYNAMIC) && !state.flags.contains(StateFlags::ASLEEP);
    is_awake || is_moving(state) || state.flags.contains(StateFlags::EDITED)
}
