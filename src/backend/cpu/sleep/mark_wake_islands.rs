//! Flags each sleeping island in which a body was edited, or has a contact or a link with an active
//! body.
//!
//! The CPU twin of `shaders/sleep/mark_wake_islands.wgsl`.

use crate::backend::cpu::common::activity::is_active;
use crate::backend::cpu::common::tasks::{Items, Window, par_for_each_item};
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{ManifoldFlags, StateFlags};
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory { pairs, manifolds, bodies, states, wake_flags, active, .. } = memory;
    let is_asleep = |body: usize| states[body].flags.contains(StateFlags::ASLEEP);
    if active.is_none() && !(0..states.len()).any(is_asleep) {
        return;
    }
    // A byte for each body stays in the cache, where its records would not.
    let mut are_active = vec![false; states.len()];
    let visited = Items::bodies(active, states.len());
    par_for_each_item(visited.clone(), Window::new(&mut are_active), |i, are_active| {
        are_active[i] = is_active(bodies[i].flags, &states[i])
    });
    // A sleeping body that was edited is itself active.
    let edited = visited.filter(|&i| are_active[i]);
    let touched = Items::pairs(active, pairs.len()).filter_map(|i| {
        let (a, b) = (pairs[i].body_a as usize, pairs[i].body_b as usize);
        let disturbs = are_active[a] != are_active[b]
            && manifolds[i].flags.contains(ManifoldFlags::HAS_POINTS);
        disturbs.then_some(if are_active[a] { b } else { a })
    });
    let mut wakes_any = false;
    for body in edited.chain(touched).filter(|&body| is_asleep(body)) {
        (wake_flags[states[body].island as usize], wakes_any) = (1, true);
    }
    active.take_if(|_| wakes_any);
}
