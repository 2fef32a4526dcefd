//! Nothing sleeps while an attractor moves, because it pulls on bodies that it does not touch.
//!
//! The CPU twin of `shaders/sleep/moving_attractors.wgsl`.

use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::StateFlags;
use crate::pipeline::records::Params;

/// Whether any attractor is faster than the sleep threshold, or is on a body whose pose or shape
/// was edited.
pub fn any_attractor_moves(memory: &Memory, params: &Params) -> bool {
    memory.attractors.iter().any(|attractor| {
        let state = &memory.states[attractor.body as usize];
        let speed =
            state.velocity.length() + state.angular_velocity.length() * attractor.offset.length();
        speed > params.sleep_speed || state.flags.contains(StateFlags::CONTACTS_STALE)
    })
}
