use crate::backend::cpu::common::activity::is_active;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{ManifoldFlags, StateFlags};
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory { pairs, manifolds, bodies, states, wake_flags, .. } = memory;
    if !states.iter().any(|state| state.flags.contains(StateFlags::ASLEEP)) {
        return;
    }
    let mut rouse = |sleeper: usize, other: usize| {
        if states[sleeper].flags.contains(StateFlags::ASLEEP)
            && is_active(bodies[other].flags, &states[other])
        {
            wake_flags[states[sleeper].island as usize] = 1;
        }
    };
    (0..bodies.len()).for_each(|i| rouse(i, i));
    for (pair, _) in
        pairs.iter().zip(manifolds).filter(|(_, m)| m.flags.contains(ManifoldFlags::HAS_POINTS))
    {
        rouse(pair.body_a as usize, pair.body_b as usize);
        rouse(pair.body_b as usize, pair.body_a as usize);
    }
}
