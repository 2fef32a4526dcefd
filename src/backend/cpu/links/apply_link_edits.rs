use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::flags::LinkKind;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    for parcel in memory.link_edits.clone() {
        let (kind, word) = LinkKind::unpack(parcel.key);
        let buffer = match kind {
            LinkKind::JOINT => Buffer::Joints,
            LinkKind::WHEEL => Buffer::Wheels,
            _ => Buffer::Characters,
        };
        memory.column_mut(buffer).words_mut()[word as usize] = parcel.value;
    }
}
