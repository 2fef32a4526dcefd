//! Flags each sleeping island in which a body was edited, or has a contact or a link with an active
//! body.
//!
//! The CPU twin of `shaders/sleep/mark_wake_islands.wgsl`.

use crate::backend::cpu::common::activity::is_active;
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{ManifoldFlags, StateFlags};
use crate::pipeline::records::{DispatchParams, Params};

#[derive(Clone, Copy, Default)]
struct Activity {
    is_asleep: bool,
    is_active: bool,
}

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory { pairs, manifolds, bodies, states, wake_flags, .. } = memory;
    if !states.iter().any(|state| state.flags.contains(StateFlags::ASLEEP)) {
        return;
    }
    // Two bytes for each body stay in the cache, where its records would not.
    let mut activity = vec![Activity::default(); states.len()];
    par_for_each((&*bodies, &*states, &mut activity), |_, (body, state, activity)| {
        let is_asleep = state.flags.contains(StateFlags::ASLEEP);
        *activity = Activity { is_asleep, is_active: is_active(body.flags, state) };
    });
    let disturbs = |other: usize, body: usize| activity[other].is_active & activity[body].is_asleep;
    let mut mark = |body: usize| wake_flags[states[body].island as usize] = 1;
    // A sleeping body that was edited is itself active.
    (0..bodies.len()).filter(|&i| disturbs(i, i)).for_each(&mut mark);
    for (pair, manifold) in pairs.iter().zip(manifolds) {
        let (a, b) = (pair.body_a as usize, pair.body_b as usize);
        for (body, other) in [(a, b), (b, a)] {
            if disturbs(other, body) && manifold.flags.contains(ManifoldFlags::HAS_POINTS) {
                mark(body);
            }
        }
    }
}
