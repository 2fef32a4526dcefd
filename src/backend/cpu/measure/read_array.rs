//! Packs one field of some bodies' states into an array.
//!
//! The CPU twin of `shaders/measure/read_array.wgsl`.

use bytemuck::{Pod, cast_slice};

use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::EditKind;
use crate::pipeline::records::{DispatchParams, Params, State};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    match params.array_edit {
        EditKind::SET_POSITION => pack(memory, |state| state.position),
        EditKind::SET_VELOCITY => pack(memory, |state| state.velocity),
        EditKind::SET_ANGULAR_VELOCITY => pack(memory, |state| state.angular_velocity),
        _ => pack(memory, |state| state.rotation),
    }
}

fn pack<T: Pod>(memory: &mut Memory, field: impl Fn(&State) -> T) {
    let values = memory.array_values.chunks_exact_mut(size_of::<T>() / 4);
    for (words, &body) in values.zip(&memory.array_bodies) {
        words.copy_from_slice(cast_slice(&[field(&memory.states[body as usize])]));
    }
}
