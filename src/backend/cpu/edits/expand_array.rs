//! Turns an array of values into one edit for each of its bodies.
//!
//! The CPU twin of `shaders/edits/expand_array.wgsl`.

use glam::Vec4;

use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::{BodyFlags, EditKind};
use crate::pipeline::records::{DispatchParams, Edit, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { array_bodies, array_values, bodies, edits, .. } = memory;
    let values =
        bytemuck::cast_slice::<_, f32>(array_values).chunks_exact(params.array_width as usize);
    for ((edit, &body), value) in edits.iter_mut().zip(&*array_bodies).zip(values) {
        let value = Vec4::new(value[0], value[1], value[2], value.get(3).copied().unwrap_or(0.0));
        let flags = bodies[body as usize].flags;
        let is_ignored = match params.array_edit {
            EditKind::SET_VELOCITY | EditKind::SET_ANGULAR_VELOCITY => {
                !flags.intersects(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC)
            }
            EditKind::ADD_FORCE => !flags.contains(BodyFlags::DYNAMIC) || value == Vec4::ZERO,
            _ => false,
        };
        *edit = Edit {
            body: if is_ignored { NONE } else { body },
            kind: params.array_edit,
            payload: params.array_force_flags.bits(),
            first: value,
            ..Edit::default()
        };
    }
}
