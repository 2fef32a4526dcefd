use crate::backend::cpu::{each, has};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::{CHILD, DYNAMIC, KEEPS_PAIRS, KINEMATIC, PADDING};
use crate::pipeline::records::{Bounds, Params};

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { bounds, colliders, padded, status, .. } = memory;
    (status[0].stirring, status[0].parted_count, status[0].event_count) = (0, 0, 0);
    status[0].rebuild |= params.unsettled;
    let holds = |(tight, loose): (&Bounds, &Bounds)| {
        let inside = (tight.min.cmpge(loose.min) & tight.max.cmple(loose.max)).all();
        inside && tight.body == loose.body && tight.flags == loose.flags && params.has(KEEPS_PAIRS)
    };
    if status[0].rebuild == 0 && bounds.iter().zip(&*padded).all(holds) {
        return;
    }
    status[0].rebuild = 1;
    each(padded, |i, loose| {
        *loose = bounds[i];
        if has(loose.flags, DYNAMIC | KINEMATIC | CHILD) {
            let padding = (PADDING * colliders[i].bounding_radius).min(params.most_padding);
            loose.min -= padding;
            loose.max += padding;
        }
    });
}
