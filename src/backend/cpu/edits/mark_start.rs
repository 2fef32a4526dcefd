//! Keeps the states of some bodies, as those to which a reset returns.
//!
//! The CPU twin of `shaders/edits/mark_start.wgsl`.

use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::StateFlags;
use crate::pipeline::records::{DispatchParams, Params, State};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    for i in memory.array_bodies.iter().map(|&body| body as usize) {
        let mut start =
            State { flags: StateFlags::NEW, still_steps: 0, island: 0, ..memory.states[i] };
        if let Some(forces) = memory.forces.get(i) {
            start.velocity -= forces.inherited_velocity;
            start.angular_velocity -= forces.inherited_angular_velocity;
        }
        memory.start_states[i] = start;
    }
}
