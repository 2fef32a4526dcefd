use super::pull::an_attractor_moves;
use crate::cpu::{each, has};
use crate::step::buffers::Memory;
use crate::step::constants::{ASLEEP, WOKE};
use crate::step::records::Params;

pub fn run(memory: &mut Memory, params: &Params) {
    let all = params.unsettled != 0 || an_attractor_moves(memory, params);
    each(&mut memory.states, |_, state| {
        if has(state.flags, ASLEEP) && (all || memory.alarms[state.island as usize] != 0) {
            state.flags = state.flags & !ASLEEP | WOKE;
        }
    });
}
