//! Wakes every body of the islands that `mark_wake_islands` flagged. A change of settings or a
//! moving attractor wakes all bodies.
//!
//! The CPU twin of `shaders/sleep/wake_islands.wgsl`.

use crate::backend::cpu::common::tasks::{Items, Window, par_for_each_item};
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::StateFlags;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let any_attractor_moves = memory.attractors.iter().any(|attractor| {
        let state = &memory.states[attractor.body as usize];
        let speed =
            state.velocity.length() + state.angular_velocity.length() * attractor.offset.length();
        speed > params.sleep_speed || state.flags.contains(StateFlags::CONTACTS_STALE)
    });
    memory.status[0].any_attractor_moves = any_attractor_moves.into();
    let wake_all = params.settings_changed != 0 || any_attractor_moves;
    memory.active.take_if(|_| wake_all);
    let bodies = Items::bodies(&memory.active, memory.states.len());
    par_for_each_item(bodies, Window::new(&mut memory.states), |i, states| {
        let state = &mut states[i];
        if state.flags.contains(StateFlags::ASLEEP)
            && (wake_all || memory.wake_flags[state.island as usize] != 0)
        {
            state.flags = state.flags & !StateFlags::ASLEEP | StateFlags::WOKE;
        }
    });
}
