use glam::Vec3;

use crate::backend::cpu::has;
use crate::pipeline::constants::{ASLEEP, DISTURBED, DYNAMIC};
use crate::pipeline::records::State;

pub fn is_moving(state: &State) -> bool {
    state.velocity != Vec3::ZERO || state.angular_velocity != Vec3::ZERO
}

/// Whether it wakes the sleepers that it touches.
pub fn is_active(body_flags: u32, state: &State) -> bool {
    let awake = has(body_flags, DYNAMIC) && !has(state.flags, ASLEEP);
    awake || is_moving(state) || has(state.flags, DISTURBED)
}
