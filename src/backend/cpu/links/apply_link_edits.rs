//! Writes the words that the host has changed in joints, wheels and characters. The twin of
//! `shaders/links/apply_link_edits.wgsl`.

use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::flags::LinkKind;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    for edit in memory.link_edits.clone() {
        let (kind, word) = LinkKind::unpack(edit.key);
        let buffer = match kind {
            LinkKind::JOINT => Buffer::Joints,
            LinkKind::WHEEL => Buffer::Wheels,
            _ => Buffer::Characters,
        };
        memory.column_mut(buffer).words_mut()[word as usize] = edit.value;
    }
}
