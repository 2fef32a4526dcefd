use crate::backend::cpu::common::activity::is_active;
use crate::backend::cpu::has;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::{ASLEEP, HAS_POINTS};

pub fn run(memory: &mut Memory) {
    let Memory { pairs, manifolds, bodies, states, alarms, .. } = memory;
    if !states.iter().any(|state| has(state.flags, ASLEEP)) {
        return;
    }
    let mut rouse = |sleeper: usize, other: usize| {
        if has(states[sleeper].flags, ASLEEP) && is_active(bodies[other].flags, &states[other]) {
            alarms[states[sleeper].island as usize] = 1;
        }
    };
    (0..bodies.len()).for_each(|i| rouse(i, i));
    for (pair, _) in pairs.iter().zip(manifolds).filter(|(_, m)| has(m.flags, HAS_POINTS)) {
        rouse(pair.body_a as usize, pair.body_b as usize);
        rouse(pair.body_b as usize, pair.body_a as usize);
    }
}
