use super::moving_attractors::an_attractor_moves;
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::StateFlags;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let all = params.settings_changed != 0 || an_attractor_moves(memory, params);
    par_for_each(&mut memory.states, |_, state| {
        if state.flags.contains(StateFlags::ASLEEP)
            && (all || memory.wake_flags[state.island as usize] != 0)
        {
            state.flags = state.flags & !StateFlags::ASLEEP | StateFlags::WOKE;
        }
    });
}
