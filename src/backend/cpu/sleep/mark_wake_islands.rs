//! Flags each sleeping island in which a body was edited, or has a contact or a link with an active
//! body.
//!
//! The CPU twin of `shaders/sleep/mark_wake_islands.wgsl`.

use crate::backend::cpu::common::activity::is_active;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{ManifoldFlags, StateFlags};
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory { pairs, manifolds, bodies, states, wake_flags, .. } = memory;
    if !states.iter().any(|state| state.flags.contains(StateFlags::ASLEEP)) {
        return;
    }
    let mut mark_if_disturbed = |body: usize, other: usize| {
        if states[body].flags.contains(StateFlags::ASLEEP)
            && is_active(bodies[other].flags, &states[other])
        {
            wake_flags[states[body].island as usize] = 1;
        }
    };
    // A sleeping body that was edited is itself active.
    (0..bodies.len()).for_each(|i| mark_if_disturbed(i, i));
    for (pair, _) in pairs
        .iter()
        .zip(manifolds)
        .filter(|(_, manifold)| manifold.flags.contains(ManifoldFlags::HAS_POINTS))
    {
        mark_if_disturbed(pair.body_a as usize, pair.body_b as usize);
        mark_if_disturbed(pair.body_b as usize, pair.body_a as usize);
    }
}
