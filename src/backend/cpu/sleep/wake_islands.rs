use super::moving_attractors::an_attractor_moves;
use crate::backend::cpu::{each, has};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::{ASLEEP, WOKE};
use crate::pipeline::records::Params;

pub fn run(memory: &mut Memory, params: &Params) {
    let all = params.unsettled != 0 || an_attractor_moves(memory, params);
    each(&mut memory.states, |_, state| {
        if has(state.flags, ASLEEP) && (all || memory.alarms[state.island as usize] != 0) {
            state.flags = state.flags & !ASLEEP | WOKE;
        }
    });
}
