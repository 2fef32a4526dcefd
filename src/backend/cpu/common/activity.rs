use glam::Vec3;

use crate::pipeline::flags::{BodyFlags, StateFlags};
use crate::pipeline::records::State;

pub fn is_moving(state: &State) -> bool {
    state.velocity != Vec3::ZERO || state.angular_velocity != Vec3::ZERO
}

/// Whether it wakes the sleepers that it touches.
pub fn is_active(body_flags: BodyFlags, state: &State) -> bool {
    let awake =
        body_flags.contains(BodyFlags::DYNAMIC) && !state.flags.contains(StateFlags::ASLEEP);
    awake || is_moving(state) || state.flags.contains(StateFlags::EDITED)
}
