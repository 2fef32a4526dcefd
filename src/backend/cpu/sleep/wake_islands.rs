//! Wakes every body of the islands that `mark_wake_islands` flagged. A change of settings or a
//! moving attractor wakes all bodies of its world.
//!
//! The CPU twin of `shaders/sleep/wake_islands.wgsl`.

use super::disturbed_worlds::is_world_disturbed;
use crate::backend::cpu::common::tasks::{Items, Window, par_for_each_item};
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::StateFlags;
use crate::pipeline::records::{DispatchParams, Params, Worlds};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let statuses = &mut memory.world_statuses;
    for attractor in &memory.attractors {
        let state = &memory.states[attractor.body as usize];
        let speed =
            state.velocity.length() + state.angular_velocity.length() * attractor.offset.length();
        let moves = speed > params.sleep_speed || state.flags.contains(StateFlags::CONTACTS_STALE);
        statuses[worlds.index_of(attractor.body)].any_attractor_moves |= u32::from(moves);
    }
    let any_attractor_moves = statuses.iter().any(|status| status.any_attractor_moves != 0);
    memory.status[0].any_attractor_moves = any_attractor_moves.into();
    memory.active.take_if(|_| params.settings_changed != 0 || any_attractor_moves);
    let bodies = Items::bodies(&memory.active, memory.states.len());
    par_for_each_item(bodies, Window::new(&mut memory.states), |i, states| {
        let state = &mut states[i];
        if state.flags.contains(StateFlags::ASLEEP)
            && (is_world_disturbed(i, worlds, statuses, false)
                || memory.wake_flags[state.island as usize] != 0)
        {
            state.flags = state.flags & !StateFlags::ASLEEP | StateFlags::WOKE;
        }
    });
}
