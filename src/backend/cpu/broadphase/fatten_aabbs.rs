use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::broadphase::PADDING;
use crate::pipeline::flags::{BodyFlags, Features};
use crate::pipeline::records::{Aabb, DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { aabbs, colliders, fat_aabbs, status, .. } = memory;
    (status[0].any_active, status[0].exit_event_count, status[0].event_count) = (0, 0, 0);
    status[0].rebuild |= params.settings_changed;
    let holds = |(tight, loose): (&Aabb, &Aabb)| {
        let inside = (tight.min.cmpge(loose.min) & tight.max.cmple(loose.max)).all();
        inside
            && tight.body == loose.body
            && tight.flags == loose.flags
            && params.has(Features::PAIR_CACHING)
    };
    if status[0].rebuild == 0 && aabbs.iter().zip(&*fat_aabbs).all(holds) {
        return;
    }
    status[0].rebuild = 1;
    par_for_each(fat_aabbs, |i, loose| {
        *loose = aabbs[i];
        if loose.flags.intersects(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC | BodyFlags::CHILD) {
            let padding = (PADDING * colliders[i].bounding_radius).min(params.max_padding);
            loose.min -= padding;
            loose.max += padding;
        }
    });
}
